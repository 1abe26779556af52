import { isOpen, OPEN_STATUSES } from "@/lib/contracts/attempt";
import { MENDED_MEANWHILE } from "@/lib/contracts/runner";
import { AppError, messageOf } from "@/lib/errors";
import { routes } from "@/lib/routes";
import { clip } from "@/lib/text";
import { createMasker } from "@/readers/masking";
import { type Actor, recordAudit, requirePermission, SYSTEM_ACTOR } from "@/server/features/access";
import { changeAttempt, proveOnNewTip } from "@/server/features/attempts";
import { getConfig } from "@/server/features/projects";
import { fastForward, type Forge, forgeFor, type Markup } from "@/server/forges";
import { type Attempt, type Deps, transact } from "@/server/platform";
import { setReview } from "./reviews";

const refuse = (reason: string): AppError => new AppError("conflict", reason);
const INSTEAD = "Merge the fix in the usual way.";

async function requireOpenBranch(deps: Deps, { pulls }: Forge, { branch, pr }: Attempt): Promise<void> {
  const source = pr === null ? undefined : await pulls?.sourceOf(deps, pr);
  if (source?.isFork)
    throw refuse("This pull request comes from a fork, to which Regreen never writes. Download the patch instead.");
  if (source && source.branch !== branch)
    throw refuse(`The fix is for ${branch}, which is not this pull request's branch.`);
  if (await pulls?.isProtected(deps, branch)) throw refuse(`${branch} is protected. ${INSTEAD}`);
}

export interface Applied {
  branch: string;
  /** Null if the branch has moved. The fix is then proven on its tip, and applied if it holds. */
  commit: string | null;
}

export function describeApplied({ code }: Markup, url: string, { branch, commit }: Applied): string {
  return commit
    ? `Applied [the fix](${url}): ${code(branch)} is now at ${commit}.`
    : `${code(branch)} has moved, so [the fix](${url}) is being proven on its tip. It is applied if it holds.`;
}

/** Not every forge notices that a pull request's commits have arrived by another way. */
async function closePull(deps: Deps, { pulls }: Forge, attempt: Attempt): Promise<void> {
  await pulls
    ?.close(deps, attempt)
    .catch((error: unknown) => deps.log.warn({ err: error, attemptId: attempt.id }, "a fix's pull request stays open"));
}

/** Puts a fix on the branch that it was proven for, by a fast-forward. On a proposal, that is its approval. */
export async function applyFix(deps: Deps, actor: Actor, { id }: { id: string }): Promise<Applied> {
  requirePermission(actor, "engineer");
  const attempt = await deps.db.attempt.findUnique({ where: { id } });
  if (!attempt) throw new AppError("not_found", "There is no such attempt.");
  const { projectId, branch, fixBranch, baseCommit, fixCommit, review, proposal } = attempt;
  if (attempt.applyFor && isOpen(attempt.status)) return { branch, commit: null };
  if (attempt.heldCommit) throw refuse("This proposal has not been pushed. Approve it in Regreen first.");
  const isReady =
    ["fixed", "partial"].includes(attempt.status) || (attempt.status === "escalated" && proposal === "waiting");
  if (!isReady || !fixBranch || !baseCommit || !fixCommit)
    throw refuse("This attempt has no fix that is ready to apply.");
  const applied = { branch, commit: fixCommit };
  if (review === "merged") return applied;
  if (review !== "open") throw refuse("This fix was closed. Reopen it first.");
  const { settings } = await getConfig(deps.db, projectId);
  if (branch === settings.defaultBranch) throw refuse(`Regreen never writes to the default branch. ${INSTEAD}`);

  const forge = forgeFor(deps.env, settings);
  const isDone = await requireOpenBranch(deps, forge, attempt)
    .then(() =>
      fastForward(deps, { ...settings, forge }, { branch, from: baseCommit, to: fixCommit, source: fixBranch }),
    )
    .catch((error: unknown) => {
      if (error instanceof AppError) throw error;
      throw refuse(`The fix could not be applied. ${clip(createMasker({}).text(messageOf(error)), 500)}`);
    });
  if (!isDone) {
    await proveOnNewTip(deps, actor, attempt);
    return { branch, commit: null };
  }

  await transact(deps, (tx) =>
    recordAudit(deps, tx, actor, { action: "fix.applied", projectId, targetId: id, after: applied }),
  );
  // That also approves a proposal.
  await setReview(deps, actor, { id, review: "merged" });
  await closePull(deps, forge, attempt);
  return applied;
}

/** After the round that proved a fix on its branch's new tip. The pull request is told how that ended. */
export async function finishApplying(deps: Deps, { attemptId: id }: { attemptId: string }): Promise<void> {
  const attempt = await deps.db.attempt.findUnique({ where: { id } });
  if (!attempt?.applyFor || isOpen(attempt.status)) return;
  const { project, settings } = await getConfig(deps.db, attempt.projectId);
  const forge = forgeFor(deps.env, settings);
  const actor: Actor = { kind: "user", id: null, name: attempt.applyFor, grant: "engineer" };
  const outcome =
    attempt.missedChange ??
    attempt.error ??
    (await applyFix(deps, actor, { id }).catch((error: unknown) => {
      if (error instanceof AppError) return error.message;
      throw error;
    }));
  if (outcome === MENDED_MEANWHILE) {
    await setReview(deps, SYSTEM_ACTOR, { id, review: "closed" });
    await closePull(deps, forge, attempt);
  }
  const refusal = typeof outcome === "string" ? outcome : null;
  const { pulls } = forge;
  const shown = refusal && attempt.prNumber ? await pulls?.sourceOf(deps, attempt.prNumber) : undefined;
  const outdated = shown !== undefined && shown.branch !== attempt.fixBranch;
  await transact(deps, (tx) => changeAttempt(deps, tx, id, { type: "applying-ended", refusal, outdated }));
  if (outdated) await closePull(deps, forge, { ...attempt, fixBranch: shown.branch });
  if (!pulls || attempt.pr === null) return;
  const url = deps.publicUrl + routes.attempt(project, id);
  const text =
    typeof outcome === "string"
      ? `[The fix](${url}) was not applied. ${pulls.markup.prose(outcome)}`
      : describeApplied(pulls.markup, url, outcome);
  await pulls.comment(deps, attempt.pr, `applied:${id}:${+attempt.openedAt}`, text);
}

export async function finishDueApplying(deps: Deps): Promise<void> {
  const where = { review: "open" as const, applyFor: { not: null }, status: { notIn: [...OPEN_STATUSES] } };
  for (const { id } of await deps.db.attempt.findMany({ where, select: { id: true } }))
    await finishApplying(deps, { attemptId: id });
}

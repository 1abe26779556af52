import { addSeconds } from "date-fns/addSeconds";
import { AppError, messageOf } from "@/lib/errors";
import { routes } from "@/lib/routes";
import { clip } from "@/lib/text";
import { type Actor, requirePermission } from "@/server/features/access";
import { clearAlert, openAlert } from "@/server/features/alerts";
import { changeAttempt, rejectionsOf, resultsOf } from "@/server/features/attempts";
import { getConfig } from "@/server/features/projects";
import { ownersOfTests } from "@/server/features/tests";
import { type Forge, ForgeError, forgeFor, whyNoPulls } from "@/server/forges";
import { type Attempt, type AttemptTest, type Deps, transact } from "@/server/platform";
import { describeFix, describeRejection, pointTo } from "./describe-fix";
import { retryTime } from "./follow-ups";

/** How long one process may take before another tries. */
const CLAIM_SECONDS = 120;

const alertKey = (attemptId: string): string => `publish:${attemptId}`;

/** Not for a fix to someone's pull request, which is that person's to judge. A forge may refuse a reviewer for many reasons. */
async function askOwners(
  deps: Deps,
  pulls: NonNullable<Forge["pulls"]>,
  pr: number,
  { id, projectId }: Attempt,
  tests: AttemptTest[],
): Promise<void> {
  const owners = await ownersOfTests(
    deps,
    projectId,
    tests.flatMap(({ testNumber }) => testNumber ?? []),
    { patient: true },
  );
  const names = owners.flatMap((owner) => /^@(\w.*)/.exec(owner)?.[1] ?? []).slice(0, 10);
  if (names.length > 0)
    await pulls
      .requestReview(deps, pr, names)
      .catch((error: unknown) =>
        deps.log.info({ err: error, attemptId: id }, "the owners could not be asked to review"),
      );
}

async function publish(deps: Deps, attempt: Attempt & { fixBranch: string }): Promise<void> {
  const { id, projectId, fixBranch } = attempt;
  const { project, settings } = await getConfig(deps.db, projectId);
  const { pulls, takesCommands } = forgeFor(deps.env, settings);
  if (!pulls) throw new Error(whyNoPulls(deps.env, settings));
  const fix = {
    markup: pulls.markup,
    attempt,
    tests: await deps.db.attemptTest.findMany({ where: { attemptId: id }, orderBy: { position: "asc" } }),
    results: (await resultsOf(deps.db, id)).filter((result) => result.commit),
    url: deps.publicUrl + routes.attempt(project, id),
  };

  const pull = await pulls.open(deps, attempt, describeFix(fix));
  const opened = { type: "pull-request-opened", fixBranch, prUrl: pull.url, prNumber: pull.number } as const;
  await transact(deps, (tx) => changeAttempt(deps, tx, id, opened));
  if (attempt.pr === null) return attempt.prUrl ? undefined : askOwners(deps, pulls, pull.number, attempt, fix.tests);
  await pulls.comment(deps, attempt.pr, `fix:${id}`, pointTo(fix, pull, takesCommands));
  if (!pulls.isRich || !attempt.baseCommit || attempt.applyFor) return;
  const offer = { name: `regreen/${project}/fix`, commit: attempt.baseCommit, passes: true, url: fix.url };
  const description = attempt.proposal === "waiting" ? "A proposal needs an answer" : "A fix is ready";
  await pulls.setStatus(deps, { ...offer, description, button: { command: "apply", pr: attempt.pr } });
}

function explain(cause: unknown): string {
  const advice = cause instanceof ForgeError && cause.advice;
  return [advice, clip(messageOf(cause), 1000)].filter(Boolean).join(" ");
}

async function recordFailure(deps: Deps, { id, projectId, publishTries }: Attempt, cause: unknown): Promise<void> {
  const error = explain(cause);
  const retryAt = retryTime(cause, publishTries, deps.clock.now());
  await transact(deps, async (tx) => {
    await changeAttempt(deps, tx, id, { type: "publication-failed", error, retryAt });
    const alert = { key: alertKey(id), projectId, title: "A fix could not be published", detail: error };
    if (!retryAt) await openAlert(deps, tx, { ...alert, path: routes.attempt(projectId, id) });
  });
}

export async function publishFix(deps: Deps, { attemptId: id }: { attemptId: string }): Promise<void> {
  const until = addSeconds(deps.clock.now(), CLAIM_SECONDS);
  const attempt = await transact(deps, (tx) => changeAttempt(deps, tx, id, { type: "publication-claimed", until }));
  if (!attempt?.fixBranch) return;
  try {
    await publish(deps, { ...attempt, fixBranch: attempt.fixBranch });
  } catch (error) {
    return recordFailure(deps, attempt, error);
  }
  await transact(deps, async (tx) => {
    await changeAttempt(deps, tx, id, { type: "publication-done", claimedUntil: until });
    await clearAlert(deps, tx, alertKey(id));
  });
}

export async function publishDueFixes(deps: Deps): Promise<void> {
  const where = { review: "open", publishDueAt: { lte: deps.clock.now() } } as const;
  for (const { id } of await deps.db.attempt.findMany({ where, select: { id: true } }))
    await publishFix(deps, { attemptId: id });
}

async function closeRejected(deps: Deps, attempt: Attempt): Promise<void> {
  const { id, projectId, pr } = attempt;
  const { project, settings } = await getConfig(deps.db, projectId);
  const { pulls } = forgeFor(deps.env, settings);
  for (const rejected of rejectionsOf(attempt)) {
    const pull = rejected.branch && (await pulls?.close(deps, { ...rejected, fixBranch: rejected.branch }));
    if (!pulls || !pull) continue;
    const text = describeRejection(pulls.markup, rejected, deps.publicUrl + routes.attempt(project, id));
    await pulls.comment(deps, pull.number, `rejected:${id}`, text);
    // The comment on the tested pull request still asks the question, until a new fix replaces it.
    if (pr !== null && !attempt.fixBranch) await pulls.comment(deps, pr, `fix:${id}`, text);
  }
}

/** Closes the drafts of an attempt's rejected proposals, each with a comment that says why. */
export async function closeDrafts(deps: Deps, { attemptId: id }: { attemptId: string }): Promise<void> {
  const until = addSeconds(deps.clock.now(), CLAIM_SECONDS);
  const attempt = await transact(deps, (tx) => changeAttempt(deps, tx, id, { type: "closing-claimed", until }));
  if (!attempt) return;
  const failure = await closeRejected(deps, attempt).then(
    () => null,
    (cause: unknown) => ({ cause }),
  );
  const retryAt = failure && retryTime(failure.cause, attempt.closeTries, deps.clock.now());
  await transact(deps, async (tx) => {
    await changeAttempt(deps, tx, id, { type: "closing-ended", claimedUntil: until, retryAt });
    if (!attempt.fixBranch) await clearAlert(deps, tx, alertKey(id));
    if (!failure || retryAt) return;
    const { projectId } = attempt;
    const [title, detail] = ["A rejected draft could not be closed", `Close it yourself. ${explain(failure.cause)}`];
    await openAlert(deps, tx, { key: alertKey(id), projectId, title, detail, path: routes.attempt(projectId, id) });
  });
}

export async function closeDueDrafts(deps: Deps): Promise<void> {
  const where = { closeDueAt: { lte: deps.clock.now() } };
  for (const { id } of await deps.db.attempt.findMany({ where, select: { id: true } }))
    await closeDrafts(deps, { attemptId: id });
}

/** Opens the pull request of a pushed fix after all: once the token is mended, or for one published as a branch. */
export async function requestPublication(deps: Deps, actor: Actor, { id }: { id: string }): Promise<void> {
  requirePermission(actor, "engineer");
  await transact(deps, async (tx) => {
    const attempt = await changeAttempt(deps, tx, id, { type: "publication-requested" }, actor);
    if (!attempt) throw new AppError("conflict", "This attempt has no fix that waits to be published.");
    const { settings } = await getConfig(tx, attempt.projectId);
    if (!forgeFor(deps.env, settings).pulls) throw new AppError("conflict", whyNoPulls(deps.env, settings));
  });
}

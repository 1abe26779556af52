// What a runner may ask of its project's forge, for as long as it holds its lease.
import type { CheckStep, Lease, RunnerInput, RunnerOutput } from "@/lib/contracts/runner";
import { AppError, messageOf } from "@/lib/errors";
import { getConfig } from "@/server/features/projects";
import { leaseLapsed, underLease } from "@/server/features/sessions";
import { type Forge, ForgeError, forgeFor } from "@/server/forges";
import type { Deps } from "@/server/platform";

async function forgeUnder(deps: Deps, lease: Lease): Promise<{ forge: Forge; prefix: string }> {
  const held = { where: underLease(deps, lease), select: { projectId: true } } as const;
  const work = (await deps.db.session.findFirst(held)) ?? (await deps.db.setupCheck.findFirst(held));
  if (!work) throw leaseLapsed();
  const { settings } = await getConfig(deps.db, work.projectId);
  return { forge: forgeFor(deps.env, settings), prefix: settings.fixBranchPrefix };
}

/** Null too if the forge gives none: git's own refusal then says what is missing, and a key for ssh may do. */
export async function lendGitToken(deps: Deps, { lease }: RunnerInput<"gitToken">): Promise<RunnerOutput<"gitToken">> {
  const { forge } = await forgeUnder(deps, lease);
  try {
    return (await forge.gitToken?.(deps)) ?? null;
  } catch (error) {
    deps.log.warn({ err: error }, "the forge gave no token for a runner");
    return null;
  }
}

export async function commitOnForge(deps: Deps, { lease, ...commit }: RunnerInput<"commit">): Promise<string | null> {
  const { forge, prefix } = await forgeUnder(deps, lease);
  if (!commit.branch.startsWith(prefix)) throw new AppError("forbidden", "A runner writes only to a fix's branch.");
  try {
    return (await forge.pulls?.commit?.(deps, commit)) ?? null;
  } catch (error) {
    throw error instanceof ForgeError ? new AppError("unprocessable", messageOf(error)) : error;
  }
}

/** Adds to a set-up check what a dry run of a push cannot show. */
export async function withForgesRules(deps: Deps, lease: Lease, steps: CheckStep[]): Promise<CheckStep[]> {
  const push = steps.findIndex(({ step, status }) => step === "push" && status === "ok");
  const found = push < 0 ? null : await forgeUnder(deps, lease).catch(() => null);
  const verdict = await found?.forge.pulls?.checkBranch?.(deps, `${found.prefix}check-1a2b3c4d`).catch(() => null);
  return verdict ? steps.with(push, { step: "push", ...verdict }) : steps;
}

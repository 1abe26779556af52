import { randomUUID } from "node:crypto";
import { addSeconds } from "date-fns/addSeconds";
import { repairSettings } from "@/lib/contracts/project-settings";
import { type CheckWork, HOLD_SECONDS, LEASE_SECONDS, type RunnerInput, type Work } from "@/lib/contracts/runner";
import { type Deps, transact } from "@/server/platform";
import { resolveMode } from "@/server/remediation";
import { type Config, getConfig, getServerSettings } from "@/server/settings";
import { describeRepair } from "./describe-repair";
import { hold } from "./hold";
import { lockSession } from "./lock-session";
import { recoverSessionsOf } from "./recover-work";
import { listRunners, recordRunner } from "./runners";
import { WORK_TOPIC } from "./topics";

type Claim = RunnerInput<"claim">;

function newLease(
  { clock }: Deps,
  { runner }: Claim,
): { state: "running"; runnerId: string; leaseId: string; leaseUntil: Date } {
  return {
    state: "running",
    runnerId: runner.id,
    leaseId: randomUUID(),
    leaseUntil: addSeconds(clock.now(), LEASE_SECONDS),
  };
}

async function settingsFor(deps: Deps, { settings }: Config): Promise<Pick<CheckWork, "settings" | "maskPatterns">> {
  return {
    settings: { ...repairSettings.parse(settings), mode: resolveMode(deps.env, settings) },
    maskPatterns: (await getServerSettings(deps.db)).maskPatterns,
  };
}

async function claimCheck(deps: Deps, claim: Claim): Promise<Work | null> {
  const check = await deps.db.setupCheck.findFirst({ where: { state: "queued", project: { in: claim.projects } } });
  if (!check) return null;
  const data = newLease(deps, claim);
  const { count } = await deps.db.setupCheck.updateMany({ where: { id: check.id, state: "queued" }, data });
  if (count === 0) return null;
  const settings = await settingsFor(deps, await getConfig(deps.db, check.project));
  return { kind: "check", project: check.project, lease: { id: check.id, leaseId: data.leaseId }, ...settings };
}

async function claimRepair(deps: Deps, claim: Claim): Promise<Work | null> {
  const next = await deps.db.session.findFirst({
    where: { state: "queued", project: { in: claim.projects } },
    orderBy: { queuedAt: "asc" },
    select: { id: true },
  });
  if (!next) return null;
  // A runner with no key takes a session only to say so, and only when no other could do better.
  const others = claim.runner.capabilities.modelKey ? [] : await listRunners(deps);
  if (others.some((runner) => runner.online && runner.capabilities.modelKey)) return null;

  const lease = newLease(deps, claim);
  const session = await transact(deps, async (tx) => {
    const { id, state, attemptId } = await lockSession(deps, tx, next.id);
    if (state !== "queued") return null;
    await tx.attempt.update({ where: { id: attemptId }, data: { status: "investigating" } });
    return tx.session.update({ where: { id }, data: { ...lease, lastSeq: 0 } });
  });
  if (!session) return claimRepair(deps, claim);
  const config = await getConfig(deps.db, session.project);
  return {
    ...(await describeRepair(deps, session, config)),
    ...(await settingsFor(deps, config)),
    lease: { id: session.id, leaseId: lease.leaseId },
  };
}

/** Checks come first: they are short, and a person is watching. */
export async function claimWork(deps: Deps, claim: Claim, gone?: AbortSignal): Promise<Work | null> {
  await recordRunner(deps, claim.runner);
  await recoverSessionsOf(deps, claim.runner.id);
  const waiting = { topic: WORK_TOPIC, seconds: claim.wait ? HOLD_SECONDS.claim : 0, gone };
  return hold(deps, waiting, async () => (await claimCheck(deps, claim)) ?? claimRepair(deps, claim));
}

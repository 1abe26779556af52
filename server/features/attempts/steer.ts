// Starts, stops and continues an attempt together with its session. Whoever passes a session holds its lock.
import { OPEN_STATUSES } from "@/lib/contracts/attempt";
import { resumeReason } from "@/lib/contracts/runner";
import { AppError } from "@/lib/errors";
import type { Actor } from "@/server/features/access";
import { configOf, type Config, getConfig } from "@/server/features/projects";
import {
  addSystemTurn,
  type Admission,
  askToStop,
  asRepair,
  endSession,
  failSession,
  leaseSession,
  lockSession,
  queueSession,
  type RepairSession,
} from "@/server/features/sessions";
import { type Attempt, type Deps, lockKey, type Session, transact, type Tx } from "@/server/platform";
import { admit, budgetLeft, shareFor } from "./budget";
import { deadlineOf, type Obstacle } from "./lifecycle/deadline";
import { changeAttempt } from "./lifecycle/store";

/** Reserves a waiting session's share of the budget, and lends it to a runner. Null if it has to wait for that share. */
export async function startSession(
  deps: Deps,
  tx: Tx,
  { id, projectId, attemptId, resume }: RepairSession,
  runnerId: string,
): Promise<(Session & { leaseId: string }) | null> {
  await lockKey(tx, `budget-of:${projectId}`);
  const shareUsd = await shareFor(deps, tx, await getConfig(tx, projectId), { attemptId, resume });
  if (shareUsd === null) return null;
  await changeAttempt(deps, tx, attemptId, { type: "started", shareUsd });
  return leaseSession(deps, tx, id, runnerId);
}

/** Ends a session that no runner will finish: as failed with `error`, or as cancelled without. */
export async function stopSession(deps: Deps, tx: Tx, session: RepairSession, error: string | null): Promise<void> {
  await endSession(tx, session.id, { leaseId: null });
  await failSession(deps, tx, session.id, error ?? "The attempt was cancelled.");
  await changeAttempt(deps, tx, session.attemptId, { type: "stopped", error });
}

/** A running session is told to stop, and ends when its runner has. A waiting one ends at once. */
export async function cancelSession(deps: Deps, tx: Tx, session: RepairSession): Promise<void> {
  await (session.state === "queued" ? stopSession(deps, tx, session, null) : askToStop(tx, session.id));
}

/** Puts a running session back for the next free runner. */
export async function handOver(deps: Deps, tx: Tx, session: RepairSession, why: string): Promise<void> {
  if (session.cancelRequested) return stopSession(deps, tx, session, null);
  await addSystemTurn(deps, tx, session.id, `${why} The next free runner takes the session over.`);
  await queueSession(deps, tx, session.id, { resume: resumeReason.parse(session.resume ?? "taken-over") });
  await changeAttempt(deps, tx, session.attemptId, { type: "handed-over" });
}

/** Whether more work may be done on an attempt. Work without Claude needs no budget. */
export async function admitMoreWork(
  deps: Deps,
  tx: Tx,
  session: RepairSession,
  { usesModel = true } = {},
): Promise<Admission> {
  if (session.expiredAt) {
    return { accepted: false, reason: "This attempt's transcript has expired. Request a new fix instead." };
  }
  const { review } = await tx.attempt.findUniqueOrThrow({ where: { id: session.attemptId }, select: { review: true } });
  if (review === "merged" || review === "closed") {
    return { accepted: false, reason: `This fix has been ${review}. Request a new fix instead.` };
  }
  const config = await getConfig(tx, session.projectId);
  return admit(config.settings, usesModel ? await budgetLeft(deps, tx, config) : Infinity);
}

/** Begins a new round of an ended attempt. Ask `admitMoreWork` first. */
export async function reopen(deps: Deps, tx: Tx, session: RepairSession, resume: "continued" | "prove"): Promise<void> {
  await queueSession(deps, tx, session.id, { resume });
  await changeAttempt(deps, tx, session.attemptId, { type: "continued" });
}

export async function hasOpenTerminal(tx: Tx, attemptId: string): Promise<boolean> {
  return (await tx.terminal.count({ where: { attemptId, session: { state: { not: "ended" } } } })) > 0;
}

/** Reopens an ended session for a message, if the agent server's criteria allow it. */
export async function continueSession(deps: Deps, tx: Tx, session: RepairSession): Promise<Admission> {
  if (await hasOpenTerminal(tx, session.attemptId)) {
    return { accepted: false, reason: "A terminal is open in this attempt's clone. Write there, or close it first." };
  }
  const admission = await admitMoreWork(deps, tx, session);
  if (admission.accepted) await reopen(deps, tx, session, "continued");
  return admission;
}

/** Has a runner prove a published fix on the tip of its branch, after which it is applied. */
export function proveOnNewTip(deps: Deps, actor: Actor, { id, sessionId, branch }: Attempt): Promise<void> {
  return transact(deps, async (tx) => {
    const session = asRepair(await lockSession(deps, tx, sessionId));
    const admission = (await hasOpenTerminal(tx, id))
      ? { accepted: false, reason: "A terminal is open in this attempt's clone. Close it first." }
      : await admitMoreWork(deps, tx, session, { usesModel: false });
    if (!admission.accepted)
      throw new AppError("conflict", `${branch} has moved, and the fix cannot be proven again. ${admission.reason}`);
    if (await changeAttempt(deps, tx, id, { type: "branch-moved", by: actor.name }, actor))
      await queueSession(deps, tx, session.id, { resume: "moved" });
  });
}

/** Stops work on a failure that a later commit no longer has. */
export function endAsMended(deps: Deps, { id, sessionId }: Attempt, commit: string): Promise<void> {
  return transact(deps, async (tx) => {
    const session = asRepair(await lockSession(deps, tx, sessionId));
    if (session.cancelRequested || !(await changeAttempt(deps, tx, id, { type: "cancel-requested" }))) return;
    await addSystemTurn(deps, tx, sessionId, `The tests pass at ${commit.slice(0, 7)}, so no fix is needed.`);
    await cancelSession(deps, tx, session);
  });
}

async function obstacleOf(deps: Deps, tx: Tx, config: Config, session: RepairSession | null): Promise<Obstacle> {
  if (session?.state !== "queued") return "runner";
  if (await hasOpenTerminal(tx, session.attemptId)) return "terminal";
  return (await shareFor(deps, tx, config, session)) === null ? "budget" : "runner";
}

/** The sweep. A runner that is still at work loses its lease. */
export async function endOverdueAttempts(deps: Deps): Promise<void> {
  for (const config of (await deps.db.project.findMany({ where: { deletedAt: null } })).map(configOf)) {
    const { projectId, settings: limits } = config;
    const open = await deps.db.attempt.findMany({
      where: { projectId, status: { in: [...OPEN_STATUSES] } },
      select: { id: true, status: true, external: true, openedAt: true, startedAt: true },
    });
    for (const { id, ...attempt } of open) {
      if (deps.stopping.aborted) return;
      const deadline = deadlineOf(attempt, limits);
      if (!deadline || deadline > deps.clock.now()) continue;
      await transact(deps, async (tx) => {
        const own = await tx.session.findUnique({ where: { attemptId: id }, select: { id: true } });
        const session = own && asRepair(await lockSession(deps, tx, own.id));
        const obstacle = await obstacleOf(deps, tx, config, session);
        const ended = await changeAttempt(deps, tx, id, { type: "deadline-checked", limits, obstacle });
        if (session && ended) await stopSession(deps, tx, session, ended.error);
      });
    }
  }
}

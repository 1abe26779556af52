import { type Deps, Prisma, type Tx } from "@/server/platform";
import { budgetLeft, stopAttempt } from "@/server/remediation";
import { getConfig } from "@/server/settings";
import { type Admission, admit } from "./admit";
import { addSystemTurn, moveCommands } from "./commands";
import type { LockedSession } from "./lock-session";
import { announce, WORK_TOPIC } from "./topics";

/** Puts a session back for the next free runner. */
export async function requeue(
  deps: Deps,
  tx: Tx,
  session: LockedSession,
  resume: "continued" | "taken-over",
): Promise<void> {
  await tx.session.update({
    where: { id: session.id },
    data: { state: "queued", resume, leaseId: null, leaseUntil: null, progress: Prisma.DbNull, cancelRequested: false },
  });
  await tx.attempt.update({
    where: { id: session.attemptId },
    data: { status: "pending", completedAt: null, error: null },
  });
  announce(deps, tx, WORK_TOPIC);
}

/** Reopens an ended session, if the agent server's criteria allow it. */
export async function continueSession(deps: Deps, tx: Tx, session: LockedSession): Promise<Admission> {
  const { review } = await tx.attempt.findUniqueOrThrow({ where: { id: session.attemptId }, select: { review: true } });
  if (review === "merged" || review === "closed") {
    return { accepted: false, reason: `This fix has been ${review}. Request a new fix instead.` };
  }
  const config = await getConfig(tx, session.project);
  const admission = admit(config.settings, await budgetLeft(deps, tx, config));
  if (admission.accepted) await requeue(deps, tx, session, "continued");
  return admission;
}

/** Ends a session that no runner will finish: as failed with `error`, or as cancelled without. */
export async function stopSession(deps: Deps, tx: Tx, session: LockedSession, error: string | null): Promise<void> {
  const text = error ?? "The attempt was cancelled.";
  await tx.session.update({
    where: { id: session.id },
    data: { state: "ended", leaseId: null, progress: Prisma.DbNull },
  });
  await moveCommands(deps, tx, { sessionId: session.id, to: "FAILED", error: text });
  await addSystemTurn(deps, tx, session.id, text);
  await stopAttempt(deps, tx, session.attemptId, error);
}

// The only code that writes an attempt's row.
import { type RejectedProposal, rejectedProposal, testOutcome } from "@/lib/contracts/attempt";
import type { NotificationPayload } from "@/lib/contracts/notification";
import { type SignatureResult, signatureResult } from "@/lib/contracts/runner";
import { type Actor, recordAudit, SYSTEM_ACTOR } from "@/server/features/access";
import { type Attempt, type Db, type Deps, lockKey, type Prisma, type Tx } from "@/server/platform";
import { addSpending } from "../budget";
import { applyFixJob, closeDraftsJob, publishFixJob } from "../jobs";
import { type AttemptEvent, next } from "./next";
import { isUnanswered, opened } from "./proposal";
import type { State } from "./step";

const JOBS = { publish: publishFixJob, close: closeDraftsJob };
const HARMLESS = ["fixed", "not_attempted"] as const;

/** Null if there is no such attempt. Whoever also needs its session's lock takes that first. */
async function lockAttempt(tx: Tx, id: string): Promise<State | null> {
  await tx.$executeRaw`SELECT FROM "Attempt" WHERE id = ${id} FOR NO KEY UPDATE`;
  const attempt = await tx.attempt.findUnique({ where: { id }, omit: { patch: true, bundle: true } });
  if (!attempt) return null;
  const unfixed = { attemptId: id, OR: [{ outcome: null }, { outcome: { notIn: [...HARMLESS] } }] };
  return {
    ...attempt,
    allFixed: attempt.fixBranch !== null && (await tx.attemptTest.count({ where: unfixed })) === 0,
    results: isUnanswered(attempt) ? await resultsOf(tx, id) : [],
    rejections: rejectionsOf(attempt),
  };
}

export const rejectionsOf = ({ rejections }: Pick<Attempt, "rejections">): RejectedProposal[] =>
  rejectedProposal.array().parse(rejections);

/** In the notification's order. What an earlier release stored gets the defaults of the newer fields. */
export async function resultsOf(db: Db, attemptId: string): Promise<SignatureResult[]> {
  const fixes = await db.attemptFix.findMany({ where: { attemptId }, orderBy: { position: "asc" } });
  return fixes.map(({ result }) => signatureResult.parse(result));
}

export async function recordSignature(tx: Tx, attemptId: string, result: SignatureResult): Promise<void> {
  const { signature } = result;
  const first = await tx.attemptTest.aggregate({ where: { attemptId, signature }, _min: { position: true } });
  const data = { position: first._min.position ?? 0, earlier: false, result: result as Prisma.InputJsonObject };
  await tx.attemptFix.upsert({
    where: { attemptId_signature: { attemptId, signature } },
    create: { attemptId, signature, ...data },
    update: data,
  });
}

async function recordResults(tx: Tx, attemptId: string, results: SignatureResult[]): Promise<void> {
  // A signature that was never reached has nothing to show.
  for (const each of results)
    if (each.outcome !== "not_attempted" || each.proof) await recordSignature(tx, attemptId, each);
  const tests = results.flatMap((each) => each.tests);
  for (const outcome of testOutcome.options) {
    const ids = tests.filter((test) => test.outcome === outcome).map((test) => test.failureId);
    if (ids.length > 0)
      await tx.attemptTest.updateMany({ where: { attemptId, failureId: { in: ids } }, data: { outcome } });
  }
}

/**
 * Stores what an event does to an attempt, with its audit row and jobs, and gives the new row.
 * Null if the event does not apply to the attempt as it now stands, or there is no such attempt.
 */
export async function changeAttempt(
  deps: Deps,
  tx: Tx,
  id: string,
  event: AttemptEvent,
  actor: Actor = SYSTEM_ACTOR,
): Promise<Attempt | null> {
  const state = await lockAttempt(tx, id);
  const step = state && next(state, event, deps.clock.now());
  if (!step) return null;
  const attempt = await tx.attempt.update({ where: { id }, data: step.set });
  const { projectId } = attempt;
  if (step.results) await recordResults(tx, id, step.results);
  if (step.set.openedAt) await tx.attemptFix.updateMany({ where: { attemptId: id }, data: { earlier: true } });
  if (step.tests) {
    const { outcome, replace } = step.tests;
    await tx.attemptTest.updateMany({
      where: { attemptId: id, outcome: replace ? undefined : null },
      data: { outcome },
    });
  }
  if (step.spentUsd) await addSpending(deps, tx, projectId, step.spentUsd);
  if (step.audit) await recordAudit(deps, tx, actor, { ...step.audit, projectId, targetId: id });
  if (step.job) await deps.jobs.enqueue(tx, JOBS[step.job], { attemptId: id });
  if (attempt.applyFor && step.set.completedAt) await deps.jobs.enqueue(tx, applyFixJob, { attemptId: id });
  return attempt;
}

export interface Acceptance {
  projectId: string;
  payload: NotificationPayload;
  sessionId: string;
  /** Whether another agent server holds the session. */
  external: boolean;
  externalUrl?: string | null;
}

/** The notifier and the agent server both call this, in either order; a notification gets one attempt. */
export async function openAttempt(
  deps: Deps,
  tx: Tx,
  { projectId, payload, ...session }: Acceptance,
): Promise<Attempt> {
  const { notificationId, workflow, branch, commit, pr, requestedBy, notes } = payload;
  await lockKey(tx, `attempt-of:${notificationId}`);
  const existing = await tx.attempt.findUnique({ where: { notificationId } });
  if (existing) {
    const url = existing.external && session.externalUrl;
    return (url ? await changeAttempt(deps, tx, existing.id, { type: "linked", url }) : null) ?? existing;
  }

  const report = await tx.report.findFirst({ where: { id: payload.reportId, projectId }, select: { id: true } });
  const stored = await tx.failure.findMany({
    where: { projectId, id: { in: payload.failedTests.map((test) => test.id) } },
    select: { id: true, testNumber: true },
  });
  const numbers = new Map(stored.map(({ id, testNumber }) => [id, testNumber]));
  const tests = payload.failedTests.map(({ id, name, signature, classification }, position) => ({
    ...{ failureId: id, testNumber: numbers.get(id) },
    ...{ projectId, position, name, signature, classification },
  }));
  const now = deps.clock.now();
  return tx.attempt.create({
    data: {
      ...session,
      ...{ notificationId, projectId, workflow, branch, commit, pr, requestedBy, notes },
      reportId: report?.id,
      ...opened(now),
      triggeredAt: now,
      tests: { createMany: { data: tests, skipDuplicates: true } },
    },
  });
}

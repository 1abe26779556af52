// What a complete report still has coming. The table says what is due; a job only spares the wait for the sweep.
import { addSeconds } from "date-fns/addSeconds";
import { max } from "date-fns/max";
import { z } from "zod";
import { OPEN_STATUSES } from "@/lib/contracts/attempt";
import type { ProjectSettings } from "@/lib/contracts/project-settings";
import { ForgeError, forgeFor } from "@/server/forges";
import {
  type Background,
  type Db,
  defineJob,
  type Deps,
  type FollowUpKind,
  handle,
  type Prisma,
  type Report,
  transact,
  type Tx,
} from "@/server/platform";

/** How long one process may take before another tries. */
const CLAIM_SECONDS = 300;
const MAX_TRIES = 8;
const RETRY_BASE_SECONDS = 30;
const SWEEP_BATCH = 200;

/** A job without `stored` was queued by a release that kept no table. */
const payload = { reportId: z.string(), stored: z.boolean().optional() };
const JOBS = { rerun_check: defineJob("check-rerun", payload), comment: defineJob("comment-on-pull", payload) };

type Key = { reportId: string; kind: FollowUpKind };
type Work = Record<FollowUpKind, (deps: Deps, reportId: string) => Promise<void>>;

/** When to try again after `tries` failures, or null to give up. */
export function retryTime(error: unknown, tries: number, now: Date): Date | null {
  const { advice, pausedUntil = now } = error instanceof ForgeError ? error : {};
  if (advice || tries >= MAX_TRIES) return null;
  return max([pausedUntil, addSeconds(now, RETRY_BASE_SECONDS * 2 ** (tries - 1))]);
}

/** One that is under way is done once more. */
export async function requestFollowUp({ clock, jobs }: Deps, tx: Tx, key: Key): Promise<void> {
  const due = { dueAt: clock.now(), tries: 0 };
  await tx.followUp.upsert({ where: { reportId_kind: key }, create: { ...key, ...due }, update: due });
  await jobs.enqueue(tx, JOBS[key.kind], { reportId: key.reportId, stored: true });
}

/** A published fix stands while its attempt is being continued. */
export const HAS_FIX: Prisma.AttemptWhereInput = {
  OR: [{ status: { in: ["fixed", "partial"] } }, { review: { not: null } }],
};

/** Those that work on an earlier commit of a report's pull request, and have published nothing. */
export function overtakenBy({ branch, workflow, commit, pr }: Report): Prisma.AttemptWhereInput[] {
  const open = { status: { in: [...OPEN_STATUSES] }, external: false, review: null };
  return pr !== null && commit ? [{ ...open, pr, branch, workflow, commit: { not: commit } }] : [];
}

async function mayConcernAttempts(db: Db, report: Report): Promise<boolean> {
  const where = { projectId: report.projectId, OR: [HAS_FIX, ...overtakenBy(report)] };
  return (await db.attempt.findFirst({ where, select: { id: true } })) !== null;
}

/** Call in the transaction that completes a report. */
export async function reportCompleted(deps: Deps, tx: Tx, report: Report, settings: ProjectSettings): Promise<void> {
  const { id: reportId, pr } = report;
  if (await mayConcernAttempts(tx, report)) await requestFollowUp(deps, tx, { reportId, kind: "rerun_check" });
  if (pr && settings.commentOnPullRequests && forgeFor(deps.env, settings).pulls)
    await requestFollowUp(deps, tx, { reportId, kind: "comment" });
}

async function runIfDue(deps: Deps, work: Work, key: Key): Promise<void> {
  const { db, clock, log } = deps;
  const claimed = { ...key, dueAt: addSeconds(clock.now(), CLAIM_SECONDS) };
  const [row] = await db.followUp.updateManyAndReturn({
    where: { ...key, dueAt: { lte: clock.now() } },
    data: { dueAt: claimed.dueAt, tries: { increment: 1 } },
  });
  if (!row) return;
  let dueAt: Date | null = null;
  try {
    if (row.tries > MAX_TRIES) throw new Error("The last try never ended.");
    await work[key.kind](deps, key.reportId);
    // A shutdown cuts the work short without an error.
    if (deps.stopping.aborted) dueAt = clock.now();
  } catch (error) {
    dueAt = retryTime(error, row.tries, clock.now());
    if (dueAt) log.warn({ err: error, ...key }, "a report's follow-up failed and will be tried again");
    else log.error({ err: error, ...key }, "a report's follow-up was given up");
  }
  // If it was requested anew meanwhile, the row no longer matches and stays due.
  if (dueAt) await db.followUp.updateMany({ where: claimed, data: { dueAt } });
  else await db.followUp.deleteMany({ where: claimed });
}

async function runAllDue(deps: Deps, work: Work): Promise<void> {
  const due = await deps.db.followUp.findMany({
    where: { dueAt: { lte: deps.clock.now() } },
    orderBy: [{ dueAt: "asc" }, { reportId: "asc" }],
    take: SWEEP_BATCH,
    select: { reportId: true, kind: true },
  });
  for (const key of due) if (!deps.stopping.aborted) await runIfDue(deps, work, key);
}

async function adopt(deps: Deps, key: Key): Promise<void> {
  await transact(deps, async (tx) => {
    if (await tx.report.count({ where: { id: key.reportId } })) await requestFollowUp(deps, tx, key);
  });
}

export function followUps(work: Work): Background {
  return {
    jobs: (Object.keys(JOBS) as FollowUpKind[]).map((kind) =>
      handle(JOBS[kind], (deps, { reportId, stored }) =>
        stored ? runIfDue(deps, work, { reportId, kind }) : adopt(deps, { reportId, kind }),
      ),
    ),
    sweeps: [{ name: "follow-ups", everySeconds: 15, run: (deps) => runAllDue(deps, work) }],
  };
}

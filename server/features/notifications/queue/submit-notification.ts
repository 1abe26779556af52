import { subHours } from "date-fns/subHours";
import type { ProjectSettings } from "@/lib/contracts/project-settings";
import { getServerSettings } from "@/server/features/projects";
import type { Db, Deps, Prisma, Tx } from "@/server/platform";
import { type AdmissionFacts, decideAdmission, holdReasons } from "../decisions/admission";
import { readServerState } from "../server-state";
import { lockNotifications, queueChanged } from "./coordination";
import { type CountedFailure, createNotification, endNotification, type NewNotification } from "./store";

export interface Submission extends Pick<NewNotification, "report" | "failures"> {
  settings: ProjectSettings;
  /** Why the failures deserve a notification. */
  reason: string;
}

export interface SubmissionResult {
  action: "notify" | "queue" | "skip";
  code: string;
  reason: string;
}

/** One that was told "notify" counts from that moment, or a burst of uploads would all be told so. */
const IN_FLIGHT: Prisma.NotificationWhereInput[] = [{ state: "sending" }, { state: "waiting", hold: null, sends: 0 }];

async function readFacts(db: Db, { report, settings }: Submission, now: Date): Promise<AdmissionFacts> {
  const lane = { projectId: report.projectId, workflow: report.workflow, branch: report.branch };
  const inFlight = await db.notification.count({ where: { ...lane, OR: IN_FLIGHT } });
  const accepted = await db.notification.findFirst({
    where: { ...lane, state: "accepted", endedAt: { not: null } },
    orderBy: { endedAt: "desc" },
    select: { endedAt: true },
  });
  const placesTaken = await db.notification.count({
    where: {
      OR: [
        ...IN_FLIGHT,
        { state: "accepted", endedAt: { gt: subHours(now, 1) } },
        { state: "waiting", hold: "global_limit" },
      ],
    },
  });
  return {
    settings,
    placesTaken,
    lastSentAt: inFlight > 0 ? now : (accepted?.endedAt ?? null),
    fixesInReview: await db.attempt.count({ where: { projectId: report.projectId, review: "open" } }),
    globalLimit: (await getServerSettings(db)).globalLimitPerHour,
    degraded: (await readServerState(db)).degradedSince !== null,
  };
}

/**
 * Ends the older queued notifications of the report's workflow and branch. Returns the report's failures that were
 * left out as their duplicates, which nothing would cover otherwise.
 */
async function replaceOlder(deps: Deps, tx: Tx, { report, settings }: Submission): Promise<CountedFailure[]> {
  const { projectId, workflow, branch } = report;
  const older = await tx.notification.findMany({
    where: { projectId, workflow, branch, state: "waiting", hold: { not: null }, urgent: false, sends: 0 },
    select: { id: true },
  });
  if (older.length === 0) return [];
  const reason = "It was queued, and then replaced by the notification of a newer report on this workflow and branch.";
  for (const { id } of older) await endNotification(deps, tx, id, "replaced", reason);
  return tx.$queryRaw<CountedFailure[]>`
    SELECT f.id, f."testNumber", f.signature, f.classification::text, t.critical
    FROM "Failure" f JOIN "NotificationTest" t USING ("testNumber", signature)
    WHERE f."reportId" = ${report.id} AND t."notificationId" = ANY(${older.map(({ id }) => id)})
      AND (${settings.includeFlaky} OR f.classification <> 'FLAKY')`;
}

/** Applies the cooldown, the review cap and the global limit to a report's failures. It calls nobody: a job does. */
export async function submitNotification(deps: Deps, tx: Tx, submission: Submission): Promise<SubmissionResult> {
  await lockNotifications(tx);
  const now = deps.clock.now();
  const admission = decideAdmission(await readFacts(tx, submission, now), now);
  if (admission.action === "skip") return admission;

  const inherited = admission.code === "cooldown" ? await replaceOlder(deps, tx, submission) : [];
  const failures = [...new Map([...inherited, ...submission.failures].map((one) => [one.id, one])).values()];
  const wait =
    admission.action === "queue"
      ? { hold: admission.code, reason: admission.reason }
      : { hold: null, reason: holdReasons.ready };
  await createNotification(deps, tx, { report: submission.report, failures, ...wait });
  await deps.jobs.enqueue(tx, queueChanged, {});
  return { reason: submission.reason, ...admission };
}

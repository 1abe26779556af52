import { subDays } from "date-fns/subDays";
import type { Classification } from "@/lib/contracts/results";
import { routes } from "@/lib/routes";
import { clearAlert, openAlert } from "@/server/features/alerts";
import { getConfig, projectNameOf } from "@/server/features/projects";
import { type ReportDecision, reviseDecision } from "@/server/features/reports";
import { type Db, type Deps, type Notification, type Report, transact, type Tx } from "@/server/platform";
import { highestSeverity } from "../decisions/severity";
import type { FailureKey } from "../duplicates";

export interface CountedFailure extends FailureKey {
  classification: Classification;
  critical: boolean;
}

export interface NewNotification extends Pick<Notification, "hold" | "reason"> {
  report: Pick<Report, "id" | "projectId" | "workflow" | "branch">;
  failures: CountedFailure[];
  request?: { requestedBy: string; notes: string | null };
}

export async function createNotification(
  { clock }: Deps,
  tx: Tx,
  { report: { id: reportId, projectId, workflow, branch }, failures, request, hold, reason }: NewNotification,
): Promise<Notification> {
  const requested = request !== undefined;
  const notification = await tx.notification.create({
    data: {
      reportId,
      projectId,
      workflow,
      branch,
      hold,
      reason,
      state: "waiting",
      severity: highestSeverity(failures),
      automatic: !requested,
      urgent: requested,
      createdAt: clock.now(),
      ...request,
    },
  });
  await tx.$executeRaw`
    INSERT INTO "NotificationTest" ("notificationId", requested, "failureId", "testNumber", signature, critical)
    SELECT ${notification.id}, ${requested}, * FROM unnest(
      ${failures.map(({ id }) => id)}::text[], ${failures.map(({ testNumber }) => testNumber)}::int[],
      ${failures.map(({ signature }) => signature)}::text[], ${failures.map(({ critical }) => critical)}::boolean[])`;
  return notification;
}

export interface NotifiedTest extends CountedFailure {
  requested: boolean;
  name: string;
  file: string;
  line: number | null;
}

/** Without their messages, as there may be many thousands. */
export function readTests(db: Db, notificationId: string): Promise<NotifiedTest[]> {
  return db.$queryRaw<NotifiedTest[]>`
    SELECT f.id, f."testNumber", f.signature, f.classification::text, f.line, t.name, t.file, n.critical, n.requested
    FROM "NotificationTest" n
    JOIN "Failure" f ON f.id = n."failureId"
    JOIN "Test" t ON t."projectId" = f."projectId" AND t.number = f."testNumber"
    WHERE n."notificationId" = ${notificationId}`;
}

export type EndState = Exclude<Notification["state"], "waiting" | "sending">;

const DECISIONS: Record<EndState, Omit<ReportDecision, "reason">> = {
  accepted: { action: "notify", code: "notified" },
  refused: { action: "notify", code: "refused" },
  failed: { action: "notify", code: "send_failed" },
  replaced: { action: "skip", code: "replaced" },
  skipped: { action: "skip", code: "outdated" },
};

export const failedAlertKey = (notificationId: string): string => `notifier:failed:${notificationId}`;

/** The one way in which a notification ends. It throws for one that has ended already. */
export async function endNotification(deps: Deps, tx: Tx, id: string, state: EndState, reason: string): Promise<void> {
  const { projectId, branch, reportId, automatic } = await tx.notification.update({
    where: { id, state: { in: ["waiting", "sending"] } },
    data: { state, reason, hold: null, retryAt: null, leaseUntil: null, endedAt: deps.clock.now() },
    omit: { payload: true },
  });
  if (automatic) {
    // A report that was told "notify", and was accepted, keeps the reason why its failures met the thresholds.
    await reviseDecision(tx, reportId, { ...DECISIONS[state], reason }, { ifChanged: state === "accepted" });
  }
  const project = await projectNameOf(tx, projectId);
  deps.log[state === "failed" ? "error" : "info"]({ notificationId: id, project, reason }, `notification ${state}`);
  if (state === "failed") {
    const [title, detail] = ["A notification failed permanently", `On ${branch}: ${reason}`];
    await openAlert(deps, tx, { key: failedAlertKey(id), title, detail, projectId, path: routes.health });
  }
}

/** A server can answer its probe and still fail every notification. */
const MOST_SENDS_AFTER_RECOVERY = 3;

/** Gives the last day's notifications that ran out of retries one more send. Its turn drops what has passed since. */
export async function requeueFailed(deps: Deps, tx: Tx): Promise<void> {
  const where = { state: "failed", dismissedAt: null, createdAt: { gt: subDays(deps.clock.now(), 1) } } as const;
  for (const { id, projectId, reportId, automatic, sends } of await tx.notification.findMany({
    where,
    omit: { payload: true },
  })) {
    const { enabled, retryMaxAttempts } = (await getConfig(tx, projectId)).settings;
    if (!enabled || sends < retryMaxAttempts || sends >= retryMaxAttempts + MOST_SENDS_AFTER_RECOVERY) continue;
    const reason = "The agent server is back, so the notification is sent again.";
    await tx.notification.updateMany({ where: { id }, data: { state: "waiting", endedAt: null, reason } });
    await clearAlert(deps, tx, failedAlertKey(id));
    if (automatic) await reviseDecision(tx, reportId, { action: "notify", code: "notified", reason });
  }
}

/** Longer than the longest cooldown. */
const KEEP_DAYS = 31;
/** Longer than the longest health window. */
const KEEP_SENDS_DAYS = 2;

export async function prune(deps: Deps): Promise<void> {
  const { db, clock } = deps;
  const before = subDays(clock.now(), KEEP_DAYS);
  await db.notificationSend.deleteMany({ where: { endedAt: { lt: subDays(clock.now(), KEEP_SENDS_DAYS) } } });
  await db.notificationTest.deleteMany({
    where: { notification: { endedAt: { lt: before }, state: { not: "failed" } } },
  });
  // Its copy of the errors goes with the transcript of the session that it started.
  await db.$executeRaw`
    UPDATE "Notification" n SET payload = NULL FROM "Session" s
    WHERE s."notificationId" = n.id AND s."expiredAt" IS NOT NULL AND n.payload IS NOT NULL`;
  await transact(deps, async (tx) => {
    // The pages of its report and of its attempt show a notification, so it lasts as long as either.
    const gone = await tx.$queryRaw<{ id: string; state: string }[]>`
      DELETE FROM "Notification" n
      WHERE "endedAt" < ${before}
        AND NOT EXISTS (SELECT FROM "Report" WHERE id = n."reportId")
        AND NOT EXISTS (SELECT FROM "Attempt" WHERE "notificationId" = n.id)
      RETURNING id, state::text`;
    for (const { id, state } of gone) if (state === "failed") await clearAlert(deps, tx, failedAlertKey(id));
  });
}

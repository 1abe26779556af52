import { addSeconds } from "date-fns/addSeconds";
import type { NotificationPayload } from "@/lib/contracts/notification";
import type { ProjectSettings } from "@/lib/contracts/project-settings";
import { plural } from "@/lib/format";
import { getConfig, getServerSettings } from "@/server/features/projects";
import { passedSince } from "@/server/features/tests";
import type { Deps, Notification, Report, Tx } from "@/server/platform";
import { findDuplicates } from "../duplicates";
import { buildPayload } from "./build-payload";
import { endNotification, type NotifiedTest, readTests } from "./store";

interface Recheck {
  notificationId: string;
  report: Report;
  settings: ProjectSettings;
}

/** Drops the tests that have passed, or been taken up elsewhere, while the notification waited. */
export async function recheck(
  tx: Tx,
  { notificationId, report: { id: reportId, projectId, branch }, settings }: Recheck,
): Promise<{ kept: NotifiedTest[]; whyDropped: string }> {
  const tests = await readTests(tx, notificationId);
  const failures = tests.filter(({ requested }) => !requested);
  if (failures.length === 0) return { kept: tests, whyDropped: "" };

  const passed = await passedSince(tx, { reportId, tests: failures.map(({ testNumber }) => testNumber) });
  const failing = failures.filter(({ testNumber }) => !passed.has(testNumber));
  const query = { projectId, branch, settings, failures: failing, exceptNotificationId: notificationId };
  const duplicates = await findDuplicates(tx, query);
  const dropped = new Set(
    failures.filter(({ id, testNumber }) => passed.has(testNumber) || duplicates.has(id)).map(({ id }) => id),
  );
  if (dropped.size > 0) {
    await tx.$executeRaw`
      DELETE FROM "NotificationTest"
      WHERE "notificationId" = ${notificationId} AND "failureId" IN (SELECT unnest(${[...dropped]}::text[]))`;
  }
  const passes = failures.length - failing.length;
  const sentences = new Set([...duplicates.values()].map(({ reason }) => reason));
  if (passes > 0) sentences.add(`${plural(passes, "test has", "tests have")} since passed.`);
  return { kept: tests.filter(({ id }) => !dropped.has(id)), whyDropped: [...sentences].join(" ") };
}

/** Time to store an answer that came at the last moment. */
const LEASE_MARGIN_SECONDS = 15;

export interface Send {
  payload: NotificationPayload;
  /** Which of the notification's sends this is. */
  number: number;
  timeoutSeconds: number;
}

/** What there is to say now, or why nothing is left. */
async function currentPayload(deps: Deps, tx: Tx, notification: Notification): Promise<NotificationPayload | string> {
  const { id: notificationId, payload, mayHaveArrived } = notification;
  if (payload && (mayHaveArrived || (await tx.attempt.count({ where: { notificationId } })) > 0)) {
    return payload as NotificationPayload;
  }
  const report = await tx.report.findUnique({ where: { id: notification.reportId } });
  if (!report) return "Its report has been deleted.";
  const { settings } = await getConfig(tx, notification.projectId);
  const { kept, whyDropped } = await recheck(tx, { notificationId, report, settings });
  if (kept.length === 0) return whyDropped;
  return buildPayload(deps, tx, { notificationId, report, tests: kept, maxTests: settings.maxNotifiedTests });
}

/** Puts a waiting notification in flight, or ends it as skipped if nothing is left to send. Needs `lockNotifications`. */
export async function beginSend(deps: Deps, tx: Tx, id: string): Promise<Send | null> {
  const notification = await tx.notification.findUniqueOrThrow({ where: { id, state: "waiting" } });
  const current = await currentPayload(deps, tx, notification);
  if (typeof current === "string") {
    await endNotification(deps, tx, id, "skipped", `Nothing was left to send when its turn came. ${current}`.trim());
    return null;
  }
  const { notes, requestedBy } = notification;
  const payload = { ...current, ...(notes !== null && { notes }), ...(requestedBy !== null && { requestedBy }) };
  const { notifyTimeoutSeconds: timeoutSeconds } = await getServerSettings(tx);
  const [now, number] = [deps.clock.now(), notification.sends + 1];
  await tx.notification.updateMany({
    where: { id },
    data: {
      payload,
      state: "sending",
      hold: null,
      reason: "Being sent to the agent server.",
      sends: number,
      sentAt: now,
      retryAt: null,
      leaseUntil: addSeconds(now, timeoutSeconds + LEASE_MARGIN_SECONDS),
    },
  });
  await tx.agentServerHealth.updateMany({ where: { degradedSince: { not: null } }, data: { probedAt: now } });
  return { payload, number, timeoutSeconds };
}

import { subDays } from "date-fns/subDays";
import type { ProjectSettings } from "@/lib/contracts/project-settings";
import { plural } from "@/lib/format";
import { routes } from "@/lib/routes";
import { namesLoad } from "@/lib/steps";
import { clip } from "@/lib/text";
import { clearAlert, expireAlerts, openAlert } from "@/server/features/alerts";
import { resultOf } from "@/server/features/reports";
import { addDays, tellOwners, VISIBLE } from "@/server/features/tests";
import type { Db, Deps, Report, Tx } from "@/server/platform";
import { type Candidate, type RunFacts, type Skip, Thresholds } from "./decisions/thresholds";
import { findDuplicates } from "./duplicates";
import { lockNotifications } from "./queue/coordination";
import { endNotification } from "./queue/store";
import { type SubmissionResult, submitNotification } from "./queue/submit-notification";

/** Whether a report is late. Another job of its own CI run does not make it so, nor a run dated into the future. */
export async function hasNewerRun(db: Db, report: Report, now: Date): Promise<boolean> {
  const { projectId, workflow, branch, runId, runAttempt, startedAt } = report;
  const tomorrow = addDays(now, 1);
  const newer = await db.report.findFirst({
    where: {
      ...{ projectId, workflow, branch, ...VISIBLE },
      startedAt: { gt: startedAt, ...(startedAt < tomorrow && { lt: tomorrow }) },
      ...(runId !== null && {
        OR: [{ runId: null }, { runId: { not: runId } }, { runAttempt: { gt: runAttempt ?? 1 } }],
      }),
    },
    select: { id: true },
  });
  return newer !== null;
}

const OUTAGE = "outage:";
const NAMED_TESTS = 3;

/** One alert for a project, however many branches an outage reaches. It clears when one of them recovers. */
async function updateOutageAlert(deps: Deps, tx: Tx, report: Report, reason: string | null): Promise<void> {
  const { id, projectId, workflow, branch } = report;
  const key = OUTAGE + projectId;
  if (reason)
    return openAlert(deps, tx, {
      key,
      projectId,
      title: "Outage in CI",
      detail: reason,
      path: routes.report(projectId, id),
    });
  if (report.passed === 0 || (await tx.alert.count({ where: { openKey: key } })) === 0) return;
  const previous = await tx.report.findFirst({
    where: { projectId, workflow, branch, state: "complete", id: { not: id } },
    orderBy: { startedAt: "desc" },
    select: { decisionCode: true },
  });
  if (previous?.decisionCode === "outage") await clearAlert(deps, tx, key);
}

/** The branch that an outage hit may never run again. */
export async function expireOutageAlerts(deps: Deps): Promise<void> {
  const since = subDays(deps.clock.now(), 1);
  await expireAlerts(deps, OUTAGE, async ({ projectId }) => {
    const where = { projectId: projectId ?? "", decisionCode: "outage", createdAt: { gt: since } };
    return (await deps.db.report.count({ where })) === 0;
  });
}

/** Open from a workflow's first new failure on the default branch until a whole run has none. */
async function updateBreakAlert(
  deps: Deps,
  tx: Tx,
  report: Report,
  failed: Candidate[],
  wanted: boolean,
): Promise<void> {
  const { id, projectId, workflow, branch } = report;
  const key = `break:${projectId}:${workflow}`;
  const fresh = failed.filter((failure) => failure.classification === "NEW");
  if (failed.length === 0 && resultOf({ ...report, failed: 0 }) === "passed") return clearAlert(deps, tx, key);
  await tellOwners(
    deps,
    tx,
    projectId,
    fresh.map(({ testNumber }) => testNumber),
    `Newly failing on ${branch}.`,
  );
  if (!wanted || fresh.length === 0) return;
  const names = fresh.slice(0, NAMED_TESTS).map(({ name }) => clip(name, 200));
  const detail = `${plural(fresh.length, "new failure")} in ${workflow}: ${names.join("; ")}`;
  await openAlert(deps, tx, {
    key,
    projectId,
    title: `${branch} has newly broken`,
    detail,
    path: routes.report(projectId, id),
  });
}

const skipped = ({ code, reason }: Omit<Skip, "kind">): SubmissionResult => ({ action: "skip", code, reason });

export function runFactsOf(report: Report, failures: Candidate[], late: boolean): RunFacts {
  return {
    branch: report.branch,
    executed: report.total - report.skipped + failures.filter(({ name }) => namesLoad(name)).length,
    runErrors: report.runErrors.length,
    incomplete: resultOf(report) === "incomplete",
    failures,
    late,
  };
}

const NOTIFIED = { code: "duplicate", reason: "Every counted failure was in an earlier notification of this report." };

async function notifiedFailures(db: Db, reportId: string): Promise<Set<string>> {
  const tests = await db.notificationTest.findMany({
    where: { notification: { reportId } },
    select: { failureId: true },
  });
  return new Set(tests.map(({ failureId }) => failureId));
}

/** Takes a report's replaced failures out of its unsent notifications. One that failed again keeps its place. */
export async function withdrawReplaced(deps: Deps, tx: Tx, reportId: string): Promise<void> {
  await lockNotifications(tx);
  await tx.$executeRaw`
    WITH gone AS (
      DELETE FROM "NotificationTest" t USING "Notification" n, "Failure" f
      WHERE n.id = t."notificationId" AND n."reportId" = ${reportId} AND n.state IN ('waiting', 'sending', 'failed')
        AND f.id = t."failureId" AND f.replaced AND NOT t.requested
      RETURNING t.*)
    INSERT INTO "NotificationTest" ("notificationId", "failureId", "testNumber", signature, critical, requested)
    SELECT gone."notificationId", f.id, f."testNumber", f.signature, gone.critical, false
    FROM gone JOIN "Failure" f USING ("testNumber", signature)
    WHERE f."reportId" = ${reportId} AND NOT f.replaced AND NOT f."passedOnRetry"
    ON CONFLICT DO NOTHING`;
  const emptied = await tx.notification.findMany({
    where: { reportId, state: "waiting", mayHaveArrived: false, tests: { none: {} } },
    select: { id: true },
  });
  const reason = "A shard was sent again, and replaced the failures before they were sent.";
  for (const { id } of emptied) await endNotification(deps, tx, id, "skipped", reason);
}

/** Decides on a report when its wait is over or a later shard has come, and hands it to the notifier in the same transaction. */
export async function decideReport(
  deps: Deps,
  tx: Tx,
  report: Report,
  { settings, failures }: { settings: ProjectSettings; failures: Candidate[] },
): Promise<SubmissionResult> {
  const { projectId, branch } = report;
  const run = runFactsOf(report, failures, await hasNewerRun(tx, report, deps.clock.now()));
  const thresholds = new Thresholds(settings);
  const screening = thresholds.screen(run);

  if (!run.late) {
    const outage = screening.kind === "skip" && screening.code === "outage" ? screening.reason : null;
    await updateOutageAlert(deps, tx, report, outage);
    if (branch === settings.defaultBranch && !outage) {
      const failed = failures.filter((failure) => !failure.passedOnRetry && !thresholds.excludes(failure.name));
      await updateBreakAlert(deps, tx, report, failed, settings.alertOnNewBreak);
    }
  }
  if (screening.kind === "skip") return skipped(screening);

  await lockNotifications(tx);
  const duplicates = await findDuplicates(tx, { projectId, branch, settings, failures: screening.failures });
  const notified = report.state === "complete" ? await notifiedFailures(tx, report.id) : new Set<string>();
  const counted = screening.failures.filter(({ id }) => !duplicates.has(id) && !notified.has(id));
  const [duplicate = NOTIFIED] = duplicates.values();
  if (counted.length === 0) return skipped(duplicate);

  const weighing = thresholds.weigh(counted, run.executed);
  if (weighing.kind === "skip") return skipped(weighing);
  return submitNotification(deps, tx, { report, settings, failures: weighing.failures, reason: weighing.reason });
}

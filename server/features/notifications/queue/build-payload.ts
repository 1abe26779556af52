import type { FailedTest, NotificationPayload } from "@/lib/contracts/notification";
import { classification } from "@/lib/contracts/results";
import { routes } from "@/lib/routes";
import { projectNameOf } from "@/server/features/projects";
import type { ReportedFailure } from "@/server/features/tests";
import type { Db, Deps, Failure, Report } from "@/server/platform";
import { byPayloadOrder } from "../decisions/severity";
import type { NotifiedTest } from "./store";

interface PayloadFacts {
  notificationId: string;
  report: Report;
  tests: NotifiedTest[];
  maxTests: number;
}

async function describeFailure(db: Db, failure: Failure, isCritical: boolean): Promise<FailedTest> {
  // The runner looks for the test as this run named it.
  const reported = failure.reported as ReportedFailure | null;
  const where = { projectId_number: { projectId: failure.projectId, number: failure.testNumber } };
  const test = reported ?? (await db.test.findUniqueOrThrow({ where }));
  return {
    id: failure.id,
    name: test.name,
    title: test.titlePath.at(-1) ?? test.name,
    titlePath: test.titlePath,
    variant: test.variant,
    file: test.file,
    line: failure.line,
    error: failure.message,
    stack: failure.stack,
    ...(failure.snippet !== null && { snippet: failure.snippet }),
    isFlaky: failure.classification === "FLAKY",
    isCritical,
    previousFailures: failure.previousFailures,
    classification: failure.classification,
    firstSeen: failure.firstSeen.toISOString(),
    lastSeen: failure.lastSeen.toISOString(),
    failureRate: failure.failureRate,
    signature: failure.signature,
    ...(reported && reported.pattern !== failure.signature && { errorPattern: reported.pattern }),
  };
}

function tally(values: string[], always: readonly string[] = []): Record<string, number> {
  const counts = new Map(always.map((value) => [value, 0]));
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return Object.fromEntries(counts);
}

export async function buildPayload(
  { publicUrl }: Deps,
  db: Db,
  { notificationId, report, tests, maxTests }: PayloadFacts,
): Promise<NotificationPayload> {
  // What a person asked for is the last to be left out for lack of room.
  const listed = [...tests]
    .sort((a, b) => Number(b.requested) - Number(a.requested) || byPayloadOrder(a, b))
    .slice(0, maxTests)
    .sort(byPayloadOrder);
  const rows = await db.failure.findMany({ where: { id: { in: listed.map(({ id }) => id) } } });
  const failures = new Map(rows.map((row) => [row.id, row]));
  const failedTests: FailedTest[] = [];
  for (const { id, critical } of listed) {
    const failure = failures.get(id);
    if (failure) failedTests.push(await describeFailure(db, failure, critical));
  }
  const { projectId, workflow, runId, runAttempt, branch, commit, pr, total, passed, failed, flaky, skipped } = report;
  const project = await projectNameOf(db, projectId);
  const classes = tests.map((test) => test.classification);
  return {
    notificationId,
    source: "playwright-server",
    project,
    workflow,
    runId,
    runAttempt,
    branch,
    commit,
    ...(report.testedCommit !== null && { testedCommit: report.testedCommit }),
    pr,
    reportId: report.id,
    reportUrl: report.reportUrl ?? publicUrl + routes.report(project, report.id),
    failedTests,
    summary: {
      total,
      passed,
      failed,
      flaky,
      skipped,
      byClassification: tally(classes, classification.options),
      byFile: tally(tests.map(({ file }) => file)),
      omitted: tests.length - failedTests.length,
    },
  };
}

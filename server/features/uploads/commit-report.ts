import { addSeconds } from "date-fns/addSeconds";
import type { ProjectSettings } from "@/lib/contracts/project-settings";
import { formatDuration } from "@/lib/format";
import { decideReport, withdrawReplaced } from "@/server/features/notifications";
import { getConfig } from "@/server/features/projects";
import { reportCompleted } from "@/server/features/pull-requests";
import { addShard, readFailures, recordUpload, type ReportFailure, settleReport } from "@/server/features/reports";
import { lockHistory, recordCauses, storeResults } from "@/server/features/tests";
import { type Deps, type Report, transact, type Tx } from "@/server/platform";
import type { StagedReport } from "./stage-report";

export interface DecidedReport {
  report: Report;
  failures: ReportFailure[];
}

/** Takes a report's decision. Call it under `lockHistory`. */
export async function completeReport(
  deps: Deps,
  tx: Tx,
  report: Report,
  settings: ProjectSettings,
): Promise<DecidedReport> {
  const failures = await readFailures(tx, [report.id]);
  const decision = await decideReport(deps, tx, report, { settings, failures });
  await reportCompleted(deps, tx, report, settings);
  return { report: await settleReport(tx, report, "complete", decision), failures };
}

/** For a shard that joins a decided report. One without failures leaves the decision on the others' as it is. */
async function decideAgain(
  deps: Deps,
  tx: Tx,
  report: Report,
  shard: Report,
  settings: ProjectSettings,
): Promise<DecidedReport> {
  await withdrawReplaced(deps, tx, report.id);
  const failures = shard.failed + shard.flaky + shard.runErrors.length > 0 ? [] : await readFailures(tx, [report.id]);
  if (failures.length === 0) return completeReport(deps, tx, report, settings);
  await reportCompleted(deps, tx, report, settings);
  const decisionReason = "No test of this shard failed. The run's other failures have had their decision.";
  return { report: { ...report, decisionAction: "skip", decisionReason }, failures };
}

const shardsIn = ({ shardTotal, shardsMissing }: Report): string =>
  `${(shardTotal ?? 0) - shardsMissing} of ${shardTotal} shards`;

export interface UploadFacts {
  fingerprint: string;
  shardIndex: number | null;
  settings: ProjectSettings;
}

/** Makes a staged report visible, with its decision, in one transaction. Null if the same upload got there first. */
export function commitReport(
  deps: Deps,
  staged: StagedReport,
  { fingerprint, shardIndex, settings }: UploadFacts,
): Promise<DecidedReport | null> {
  return transact(deps, async (tx) => {
    await lockHistory(tx, staged.report.projectId);
    if (await tx.upload.findUnique({ where: { fingerprint } })) return null;

    if (shardIndex === null) await storeResults(tx, staged.report, staged.results);
    const report = shardIndex === null ? staged.report : await addShard(tx, staged.report, shardIndex, staged.results);
    await recordUpload(tx, { fingerprint, shardIndex, reportId: report.id, createdAt: deps.clock.now() });
    await recordCauses(tx, staged.report, staged.causes);

    if (report.state === "complete") return decideAgain(deps, tx, report, staged.report, settings);
    if (report.shardsMissing === 0) return completeReport(deps, tx, report, settings);

    const reason = `${shardsIn(report)} have arrived. Regreen waits up to ${formatDuration(settings.shardWaitSeconds * 1000)} for the rest.`;
    return {
      report: await settleReport(tx, report, "waiting", { action: "wait", code: "shards", reason }),
      failures: await readFailures(tx, [report.id]),
    };
  });
}

/** Decides on the runs whose last shards never came, or came as part of an earlier attempt. */
export async function finishWaitingReports(deps: Deps): Promise<void> {
  const waiting = await deps.db.report.findMany({
    where: { state: "waiting" },
    select: { id: true, projectId: true, createdAt: true, shardsMissing: true },
  });
  for (const { id, projectId, createdAt, shardsMissing } of waiting) {
    const { settings } = await getConfig(deps.db, projectId);
    if (shardsMissing > 0 && addSeconds(createdAt, settings.shardWaitSeconds) > deps.clock.now()) continue;
    await transact(deps, async (tx) => {
      await lockHistory(tx, projectId);
      const report = await tx.report.findUnique({ where: { id, state: "waiting" } });
      if (!report) return;
      const warning = `Only ${shardsIn(report)} had arrived when the decision was taken.`;
      const warnings = report.shardsMissing > 0 ? [...report.warnings, warning] : report.warnings;
      await completeReport(deps, tx, { ...report, warnings }, settings);
    });
  }
}

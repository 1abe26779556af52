import { randomUUID } from "node:crypto";
import { posix } from "node:path";
import { addDays } from "date-fns/addDays";
import { readBranchName } from "@/lib/branch-names";
import type { ProjectSettings } from "@/lib/contracts/project-settings";
import type { UploadParameters } from "@/lib/contracts/upload";
import { clip } from "@/lib/text";
import { type IncomingAttachment, storeAttachments } from "@/server/features/evidence";
import { type Config } from "@/server/features/projects";
import { addFailures, findRunOfShard, openReport, wasSent } from "@/server/features/reports";
import {
  applyQuarantinePolicy,
  churnWarning,
  classifyFailures,
  type PackedResults,
  packResults,
} from "@/server/features/tests";
import type { Deps, Report } from "@/server/platform";
import type { Digest } from "./digest";
import type { DigestedFailure } from "./digest-failures";
import { identifyFailures, identifyTests } from "./identify-tests";
import type { ReceivedFile, ReceivedFiles } from "./receive-files";

const MAX_INT = 2 ** 31 - 1;

export function beginReport(
  { db, clock }: Deps,
  { shard, project: _, ...parameters }: UploadParameters,
  digest: Digest,
  { projectId, settings }: Config,
): Promise<Report> {
  const now = clock.now();
  // A time with no zone may be hours ahead. One days ahead would make every later report look late.
  const ahead = !parameters.startedAt && digest.startedAt !== null && digest.startedAt > addDays(now, 1);
  const warnings = ahead ? ["The report's own start time lies in the future, so the time of the upload is used."] : [];
  const { branch, pr } = readBranchName(parameters.branch ?? settings.defaultBranch);
  return openReport(db, {
    ...parameters,
    projectId,
    ...digest.summary,
    notRun: digest.notRun,
    branch,
    pr: parameters.pr ?? pr,
    testedCommit: parameters.testedCommit === parameters.commit ? null : parameters.testedCommit,
    startedAt: parameters.startedAt ?? (ahead ? null : digest.startedAt) ?? now,
    createdAt: now,
    shardTotal: shard?.total,
    shardsMissing: (shard?.total ?? 1) - 1,
    format: digest.format,
    testDir: digest.testDir,
    durationMs: Math.min(Math.round(digest.durationMs), MAX_INT),
    runErrors: digest.runErrors,
    warnings: [...digest.warnings, ...warnings],
  });
}

export interface StagedReport {
  report: Report;
  results: PackedResults;
  /** Each signature with the first line of its error. */
  causes: Map<string, string>;
}

interface Staging {
  digest: Digest;
  settings: ProjectSettings;
  files: ReceivedFiles;
  shardIndex: number | null;
  giveWay(): Promise<void>;
}

type Attached = Pick<DigestedFailure, "attachments"> & { id: string };

const baseName = (path: string): string => posix.basename(path.replaceAll("\\", "/"));

/** A file belongs to the failure whose report names its path or, as plain `curl -F` sends it, its unique last part. */
function attachmentsOf(failures: Attached[], files: ReceivedFile[]): IncomingAttachment[] {
  const byName = new Map(files.map((file) => [file.name, file.path]));
  const named = failures.flatMap(({ id, attachments }) =>
    attachments.map((attachment) => ({ ...attachment, failureId: id })),
  );
  const uses = new Map<string, number>();
  for (const { path } of named) if (path) uses.set(baseName(path), (uses.get(baseName(path)) ?? 0) + 1);
  const fileOf = (path: string): string | undefined =>
    byName.get(path) ?? (uses.get(baseName(path)) === 1 ? byName.get(baseName(path)) : undefined);
  return named.flatMap(({ failureId, name, contentType, path, bytes }) => {
    const content = bytes ?? (path && fileOf(path));
    return content ? [{ failureId, name, contentType, content }] : [];
  });
}

/** Writes a report's failures in short steps. No reader sees it while it is `receiving`. */
export async function stageReport(
  deps: Deps,
  report: Report,
  { digest, settings, files, shardIndex, giveWay }: Staging,
): Promise<StagedReport> {
  const { projectId, startedAt } = report;
  const run = shardIndex === null ? null : await findRunOfShard(deps.db, report, shardIndex);
  const { tests, hasNew } = await identifyTests(deps, report, {
    digest,
    shardIndex,
    run,
    defaultBranch: settings.defaultBranch,
    giveWay,
  });
  await giveWay();
  const { outcomes, durationsMs } = digest;
  const results = await packResults({ tests: tests.subarray(0, outcomes.length), outcomes, durationsMs });
  // The other shards of its run are not earlier results, but what this one sent before is.
  const isAgain = run !== null && shardIndex !== null && (await wasSent(deps.db, run.id, shardIndex));
  const judged = { ...report, exceptReportId: isAgain ? undefined : run?.id };
  const causes = new Map<string, string>();
  const attached: Attached[] = [];

  // The database stores one batch while the next is made ready.
  let [storing, storingTests] = [Promise.resolve(), new Set<number | undefined>()];
  try {
    for await (const batch of digest.failures) {
      await giveWay();
      const batchTests = new Set(batch.map(({ position }) => tests[position]));
      // A test's earlier failures can decide its signature.
      if ([...batchTests].some((test) => storingTests.has(test))) await storing;
      const identified = await identifyFailures(deps, report, tests, batch);
      const failures = identified.map((failure) => {
        const { position, testNumber, signature, reported, passedOnRetry, attachments } = failure;
        const { message, stack, snippet, line, durationMs, retries } = failure;
        const id = randomUUID();
        causes.set(signature, failure.summary);
        if (attachments.length > 0) attached.push({ id, attachments });
        return {
          id,
          projectId,
          reportId: report.id,
          shardIndex,
          startedAt,
          position,
          testNumber,
          signature,
          reported,
          passedOnRetry,
          message,
          stack,
          snippet,
          line,
          durationMs,
          retries,
          replaced: false,
        };
      });
      await giveWay();
      const classified = await classifyFailures(deps, judged, settings, failures);
      await applyQuarantinePolicy(deps, report, settings, classified);
      await storing;
      await giveWay();
      [storing, storingTests] = [addFailures(deps.db, classified), batchTests];
      storing.catch(() => undefined);
    }
  } finally {
    await storing;
  }
  const others = files.reports.filter(({ path }) => digest.notReports.includes(path));
  const attachments = attachmentsOf(attached, [...files.attachments, ...others]);
  const warnings = await storeAttachments(deps, { projectId, attachments });
  // It may be a report in a format that Regreen does not read.
  const used = new Set(attachments.map(({ content }) => content));
  const unused = others.filter(({ path }) => !used.has(path)).map(({ name }) => JSON.stringify(clip(name, 100)));
  if (unused.length > 0)
    warnings.push(
      `Neither a report nor a failed test's attachment, and so ignored: ${unused.slice(0, 10).join(", ")}.`,
    );
  const churn = hasNew && (await churnWarning(deps.db, report, tests));
  if (churn) warnings.push(churn);
  await giveWay();
  return { report: { ...report, warnings: [...report.warnings, ...warnings] }, results, causes };
}

import { outcome as outcomes, type Outcome, type Summary } from "@/lib/contracts/results";
import { AppError } from "@/lib/errors";
import { storable } from "@/lib/text";
import {
  ByteBudget,
  checkTestCount,
  foldRerunFiles,
  latestStart,
  openContent,
  type ParsedReport,
  readReport,
  summarize,
} from "@/readers";
import { createMasker } from "@/readers/masking";
import { type DigestedFailure, packFailures } from "./digest-failures";
import { namer, type PackedNames } from "./digest-names";

export interface DigestTask {
  reports: { name: string; path: string; mayBeAttachment?: boolean }[];
  maskPatterns: string[];
}

/** All the reports of an upload as one, signed and masked. Its results are columns. */
export interface Digest extends Omit<ParsedReport, "results" | "unloaded"> {
  summary: Summary;
  notRun: number;
  /** Of each result, and then of each file that did not load, which has a failure and no result. */
  names: PackedNames;
  outcomes: Outcome[];
  durationsMs: Float64Array;
  /** A batch at a time, and once only. */
  failures: AsyncIterable<DigestedFailure[]>;
  /** The paths of the parts that turned out to be attachments. */
  notReports: string[];
}

/** What is large crosses as bytes, which need no copy. Receiving it as objects would stall the main thread. */
export interface PackedDigest extends Omit<Digest, "outcomes" | "failures"> {
  failureBatches: Uint8Array[];
  outcomeCodes: Uint8Array;
}

/** Unpacking is quick beside reading, so parts that are too large together are refused before any is read. */
async function refuseOversize(reports: DigestTask["reports"]): Promise<void> {
  const budget = new ByteBudget();
  for (const { path } of reports.length > 1 ? reports : [])
    await openContent(path, budget).catch((error: unknown) => {
      // Whatever else is wrong with a part is said when it is read.
      if (!(error instanceof AppError) || error.code === "upload_too_large") throw error;
    });
}

async function readAll({ reports }: DigestTask): Promise<{ reports: ParsedReport[]; notReports: string[] }> {
  await refuseOversize(reports);
  const budget = new ByteBudget();
  const [parsed, notReports]: [ParsedReport[], string[]] = [[], []];
  const files: { name: string; report: ParsedReport }[] = [];
  let tests = 0;
  for (const { name, path, mayBeAttachment } of reports) {
    try {
      const report = await readReport(path, { budget });
      checkTestCount((tests += report.results.length));
      parsed.push(report);
      files.push({ name: name || "", report });
    } catch (error) {
      if (!(error instanceof AppError)) throw error;
      const isOtherFile = mayBeAttachment && ["unknown_format", "empty_report"].includes(error.code);
      if (isOtherFile && notReports.push(path) < reports.length) continue;
      throw name ? new AppError(error.kind, `${name}: ${error.message}`, error.code) : error;
    }
  }
  foldRerunFiles(files);
  return { reports: parsed, notReports };
}

export async function digest(task: DigestTask): Promise<PackedDigest> {
  const { reports, notReports } = await readAll(task);
  const [first] = reports;
  if (!first) throw new Error("There is nothing to read.");
  const { text: mask } = createMasker({ patterns: task.maskPatterns });
  const results = first.results.concat(...reports.slice(1).map((report) => report.results));
  const unloaded = reports.flatMap((report) => report.unloaded);
  const named = unloaded.length > 0 ? results.concat(unloaded) : results;
  const names = namer(task.maskPatterns, mask);

  // Only when there are no tests at all is their absence worth a warning.
  const warned = results.length > 0 ? reports.filter((report) => report.results.length > 0) : reports;
  return {
    format: first.format,
    testDir: first.testDir,
    shard: reports.every(({ shard }) => shard?.current === first.shard?.current) ? first.shard : null,
    startedAt: latestStart(reports),
    durationMs: reports.reduce((sum, report) => sum + report.durationMs, 0),
    runErrors: storable(reports.flatMap((report) => report.runErrors).map((text) => mask(text))),
    // A warning may quote the log around a report.
    warnings: [...new Set(warned.flatMap((report) => report.warnings))].map((text) => mask(text)),
    summary: summarize(results),
    notRun: results.filter((result) => result.notRun).length,
    names: names.pack(named),
    outcomeCodes: new Uint8Array(results.map((result) => outcomes.options.indexOf(result.outcome))),
    durationsMs: new Float64Array(results.map((result) => result.durationMs)),
    failureBatches: packFailures(named, names.shownKey),
    notReports,
  };
}

import { serialize } from "node:v8";
import { outcome as outcomes, type Outcome, type Summary } from "@/lib/contracts/results";
import { AppError } from "@/lib/errors";
import { errorLine } from "@/lib/format";
import { clip, storable } from "@/lib/text";
import {
  type Attachment,
  ByteBudget,
  checkTestCount,
  foldRerunFiles,
  latestStart,
  openContent,
  type ParsedReport,
  readReport,
  readError,
  releasedSignatureOf,
  stripColours,
  summarize,
} from "@/readers";
import { createMasker } from "@/readers/masking";
import type { Signing } from "@/server/features/tests";
import { namer, type PackedNames } from "./digest-names";

const SUMMARY_LENGTH = 300;
const BATCH = { failures: 1000, characters: 4_000_000 };

export interface DigestTask {
  reports: { name: string; path: string; mayBeAttachment?: boolean }[];
  maskPatterns: string[];
}

export interface DigestedFailure {
  /** Its index among the results. */
  position: number;
  /** Its test's key, with secrets masked. */
  shownKey: string;
  passedOnRetry: boolean;
  signature: string;
  signing: Signing;
  /** The error's first line. */
  summary: string;
  message: string;
  stack: string | null;
  snippet: string | null;
  line: number | null;
  durationMs: number;
  retries: number;
  attachments: Attachment[];
}

/** All the reports of an upload as one, signed and masked. Its results are columns. */
export interface Digest extends Omit<ParsedReport, "results" | "unloaded"> {
  summary: Summary;
  notRun: number;
  /** Of each result, and then of each file that did not load, which has a failure and no result. */
  names: PackedNames;
  outcomes: Outcome[];
  durationsMs: Float64Array;
  /** Each a serialized `DigestedFailure[]`, so that the main thread unpacks and stores a little at a time. */
  failureBatches: Uint8Array[];
  /** The paths of the parts that turned out to be attachments. */
  notReports: string[];
}

/** What is large crosses as bytes, which need no copy. Receiving it as objects would stall the main thread. */
export interface PackedDigest extends Omit<Digest, "outcomes"> {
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

function inBatches(failures: DigestedFailure[]): Uint8Array[] {
  const batches: Uint8Array[] = [];
  let [start, characters] = [0, 0];
  failures.forEach(({ message, stack, snippet }, index) => {
    characters += message.length + (stack?.length ?? 0) + (snippet?.length ?? 0);
    const end = index + 1;
    if (end < failures.length && end - start < BATCH.failures && characters < BATCH.characters) return;
    batches.push(serialize(failures.slice(start, end)));
    [start, characters] = [end, 0];
  });
  return batches;
}

export async function digest(task: DigestTask): Promise<PackedDigest> {
  const { reports, notReports } = await readAll(task);
  const [first] = reports;
  if (!first) throw new Error("There is nothing to read.");
  const { text: mask, across } = createMasker({ patterns: task.maskPatterns });
  const results = first.results.concat(...reports.slice(1).map((report) => report.results));
  const failures: DigestedFailure[] = [];
  const unloaded = reports.flatMap((report) => report.unloaded);
  const named = unloaded.length > 0 ? results.concat(unloaded) : results;
  const names = namer(task.maskPatterns, mask);
  named.forEach((result, position) => {
    const { error, outcome, line, durationMs, retries, attachments } = result;
    if (!error) return;
    const hide = across([error.message, error.stack, error.snippet]);
    const message = hide(error.message);
    // Signed unmasked, as the proof signs its own runs. The hash gives no secret away.
    const { hash: signature, text, withinTest, isPlaced } = readError(error);
    failures.push({
      position,
      shownKey: names.shownKey(result),
      signature,
      signing: { text, withinTest, isPlaced, released: releasedSignatureOf(error) },
      message: storable(message),
      summary: storable(clip(errorLine(stripColours(message)), SUMMARY_LENGTH, { mark: "" })),
      stack: error.stack && storable(hide(error.stack)),
      snippet: error.snippet && storable(hide(error.snippet)),
      line,
      durationMs,
      retries,
      attachments,
      passedOnRetry: outcome === "flaky",
    });
  });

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
    failureBatches: inBatches(failures),
    notReports,
  };
}

import { posix } from "node:path";
import { buffer } from "node:stream/consumers";
import { AppError } from "@/lib/errors";
import { ByteBudget, type ByteSource, isZip, openContent, openZip, type Zip } from "../archive";
import { finishReport } from "./finish";
import { FORMATS, formatsOf, type NamedDraft, type ParsedReport } from "./formats";
import type { Format, ReadAttachment } from "./formats/format";
import { readLines, readText } from "./read-text";
import { checkTestCount, quote, unknownFormat } from "./refusals";
import { foldRerunFiles } from "./retries";
import { latestStart } from "./values";

/** Attachments travel in memory with the results, so a report full of videos has to leave some behind. */
const MAX_ATTACHMENT_BYTES = 128 * 1024 * 1024;
/** Reading this much takes a moment, so it gets no look beforehand. */
const QUICK_TO_READ_BYTES = 4 * 1024 * 1024;
/** What tools leave in a folder. Some of it is named like a report, and is not even JSON. */
const NO_REPORT = /(?:^|\/)(?:(?:__MACOSX|\.pytest_cache|\.vscode|node_modules)\/|\._|[jt]sconfig[\w.-]*\.json$)/;

/** Files of an archive, and how to read one of them. */
type Kind = [names: string[], read: (name: string) => Promise<NamedDraft | undefined>];
type ReadFile = { name: string; report: NamedDraft };
type Reading = { budget: ByteBudget; attachmentBytes: number; leftOut: number };

function attachmentsBeside(zip: Zip, report: string, reading: Reading): ReadAttachment {
  return async (path) => {
    const name = posix.join(posix.dirname(report), path);
    const size = zip.sizes.get(name);
    if (size === undefined) return undefined;
    if (reading.attachmentBytes + size > MAX_ATTACHMENT_BYTES) {
      reading.leftOut++;
      return undefined;
    }
    reading.attachmentBytes += size;
    return zip.read(name);
  };
}

function merge(drafts: NamedDraft[]): NamedDraft | undefined {
  const [first] = drafts;
  if (!first || drafts.length === 1) return first;
  return {
    format: first.format,
    testDir: first.testDir,
    startedAt: latestStart(drafts),
    durationMs: drafts.reduce((sum, draft) => sum + (draft.durationMs ?? 0), 0),
    results: drafts.flatMap((draft) => draft.results),
    runErrors: drafts.flatMap((draft) => draft.runErrors ?? []),
    unloaded: drafts.flatMap((draft) => draft.unloaded ?? []),
    warnings: drafts.flatMap((draft) => draft.warnings ?? []),
  };
}

/** Reads the files that are reports and passes over the rest. A broken report refuses the whole archive. */
async function readEach(names: string[], read: (name: string) => Promise<NamedDraft | undefined>): Promise<ReadFile[]> {
  const files: ReadFile[] = [];
  let tests = 0;
  for (const name of names) {
    try {
      const draft = await read(name);
      if (draft) files.push({ name, report: draft });
      checkTestCount((tests += draft?.results.length ?? 0));
    } catch (error) {
      if (!(error instanceof AppError)) throw error;
      const isEmptyLog = error.code === "empty_report" && /\.(?:jsonl|ndjson)$/i.test(name);
      if (error.code === "unknown_format" || isEmptyLog) continue;
      throw new AppError(error.kind, `${quote(name)}: ${error.message}`, error.code);
    }
  }
  return files;
}

function mergeFiles(files: ReadFile[]): NamedDraft | undefined {
  foldRerunFiles(files);
  return merge(files.map(({ report }) => report));
}

function isRed({ results, runErrors = [] }: NamedDraft): boolean {
  return runErrors.length > 0 || results.some(({ outcome }) => outcome === "failed");
}

/** Whether `other` tells of the same tests, and of no failure that `draft` would hide. Each format names tests in its own way. */
function isSameRun(draft: NamedDraft, other: NamedDraft): boolean {
  if (isRed(other) && !isRed(draft)) return false;
  const titles = new Set(draft.results.map(({ titlePath }) => titlePath.at(-1)));
  const isKnown = (path: string[]) =>
    titles.has(path.at(-1)) || titles.has(path.join("")) || titles.has(path.join(" - "));
  return other.results.filter(({ titlePath }) => isKnown(titlePath)).length * 2 >= other.results.length;
}

/** Adds the reports in formats of second choice, but for those that repeat a run which is read already. */
function addSecondChoices(first: NamedDraft | undefined, files: ReadFile[]): NamedDraft | undefined {
  let draft = first;
  for (const { name, label } of FORMATS) {
    const other = mergeFiles(files.filter(({ report }) => report.format === name));
    if (!other) continue;
    if (!draft || !isSameRun(draft, other)) draft = merge(draft ? [draft, other] : [other]);
    else if (other.results.length > 0) {
      (draft.warnings ??= []).push(`The archive's ${label} was not read, as it repeats the tests of another report.`);
    }
  }
  return draft;
}

async function readArchive(source: ByteSource, reading: Reading, isInner: boolean): Promise<NamedDraft | undefined> {
  const zip = await openZip(source, reading.budget);
  const names = [...zip.sizes.keys()].filter((name) => !NO_REPORT.test(name)).sort();
  const readAsText = (name: string) => readText(zip.stream(name), attachmentsBeside(zip, name, reading));
  const readInner = async (name: string) => (isInner ? undefined : readArchive(await zip.read(name), reading, true));
  const named = (formats: readonly Format[], usual?: RegExp) =>
    names.filter((name) => usual?.test(name) || formats.some(({ inZip }) => inZip?.test(name)));
  const lineFormats = formatsOf("lines");
  const xmlFiles = named(formatsOf("xml"), /\.xml$/i);
  // An artifact often holds one run in several formats, so only the first kind found is read.
  const kinds: Kind[] = [
    ...lineFormats
      .filter((format) => !format.matches)
      .map((format): Kind => [
        named([format]),
        (name) => readLines(format, zip.stream(name), attachmentsBeside(zip, name, reading)),
      ]),
    [named(formatsOf("html")), readAsText],
    [named([], /(?:^|\/)report[^/]*\.zip$/), readInner],
    [named([...formatsOf("json"), ...lineFormats.filter((format) => format.matches)], /\.json$/i), readAsText],
    [xmlFiles, readAsText],
  ];
  const secondChoices: ReadFile[] = [];
  try {
    for (const [files, read] of kinds) {
      const firstChoices: ReadFile[] = [];
      for (const file of await readEach(files, read)) {
        const isSecond = read === readAsText && FORMATS.find(({ name }) => name === file.report.format)?.isSecondChoice;
        (isSecond ? secondChoices : firstChoices).push(file);
      }
      const draft = mergeFiles(firstChoices);
      if (!draft) continue;
      const unread = formatsOf("xml").some(({ name }) => name === draft.format) ? undefined : xmlFiles[0];
      if (unread) (draft.warnings ??= []).push(`The archive's XML files, such as ${quote(unread)}, were not read.`);
      return addSecondChoices(draft, secondChoices);
    }
    return addSecondChoices(undefined, secondChoices);
  } finally {
    zip.close();
  }
}

/** A Playwright blob report, a zipped HTML report, or a CI artifact that holds reports. */
async function readZipped(source: ByteSource, budget: ByteBudget): Promise<NamedDraft> {
  const reading = { budget, attachmentBytes: 0, leftOut: 0 };
  const draft = await readArchive(source, reading, false);
  if (!draft) throw unknownFormat("a zip archive with no report in it");
  if (reading.leftOut > 0) {
    const limit = `${MAX_ATTACHMENT_BYTES / 1024 / 1024} MB`;
    (draft.warnings ??= []).push(`Attachments past ${limit} in the archive were left out: ${reading.leftOut}.`);
  }
  return draft;
}

export type ReadOptions = {
  /** Shared by the reports of one upload, so that together they keep to its limit. */
  budget?: ByteBudget;
  /** Where the tests ran. Absolute paths under it become exact relative ones, which uploads cannot count on. */
  root?: string;
};

async function readDraft(source: ByteSource, budget: ByteBudget): Promise<NamedDraft> {
  if (await isZip(source)) return readZipped(source, budget);
  const before = budget.used;
  const content = await openContent(source, budget);
  if (await isZip(content)) return readZipped(await buffer(content()), budget);
  for (const format of budget.used - before > QUICK_TO_READ_BYTES ? FORMATS : []) await format.refuseEarly?.(content);
  return readText(content());
}

/** Reads a report of any supported format, plain, gzipped or zipped. Refuses with an `AppError` naming the cause. */
export async function readReport(source: ByteSource, options: ReadOptions = {}): Promise<ParsedReport> {
  try {
    return finishReport(await readDraft(source, options.budget ?? new ByteBudget()), options.root);
  } catch (error) {
    if (!(error instanceof AppError) || error.code !== "unknown_format") throw error;
    const known = new Intl.ListFormat("en").format(new Set(FORMATS.map(({ label }) => label)));
    throw new AppError(error.kind, `${error.message} Regreen reads ${known}.`, error.code);
  }
}

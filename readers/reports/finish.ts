import { storable } from "@/lib/text";
import type { NamedDraft, ParsedReport } from "./formats";
import { portablePaths, releasedPaths, slashed } from "./paths";
import { checkTestCount } from "./refusals";
import type { Attachment, TestError, TestResult } from "./results";
import { cleanMessage, cleanName, plainError, stripColours, withoutNul } from "./text";

const MAX_INT = 2 ** 31 - 1;
const UNNAMED = "(unnamed)";
const MAX_RUN_ERRORS = 100;

function whole(value: number): number {
  return Math.min(Math.round(value), MAX_INT);
}

function cleanError({ message, stack, snippet, step }: TestError, test: string | undefined): TestError {
  return {
    message: cleanMessage(message) || "The report gives no error message.",
    stack: (stack && cleanMessage(stack)) || null,
    snippet: (snippet && cleanMessage(snippet)) || null,
    step: (step && cleanName(step)) || null,
    test,
  };
}

function cleanAttachment({ name, contentType, path, bytes }: Attachment): Attachment {
  return {
    name: cleanName(name) || "attachment",
    contentType: cleanName(contentType) || "application/octet-stream",
    ...(path && { path: storable(withoutNul(path.slice(0, 4096))) }),
    ...(bytes && { bytes }),
  };
}

/** In place, since a copy of each result would double the memory that a large report needs. */
function cleanResult(result: TestResult): void {
  const titles = result.titlePath.map(cleanName);
  titles[Math.max(0, titles.length - 1)] ||= UNNAMED;
  result.titlePath = titles.includes("") ? titles.filter(Boolean) : titles;
  result.variant = cleanName(result.variant);
  result.package &&= cleanName(result.package);
  result.line = result.line !== null && result.line >= 1 && result.line <= MAX_INT ? Math.floor(result.line) : null;
  result.durationMs = whole(result.durationMs);
  result.retries = whole(result.retries);
  const hasFailed = result.outcome === "failed" || result.outcome === "flaky";
  result.error = hasFailed ? cleanError(result.error ?? plainError(""), result.titlePath.at(-1)) : null;
  if (result.attachments.length > 0) result.attachments = hasFailed ? result.attachments.map(cleanAttachment) : [];
}

function cleanFiles(results: TestResult[], root: string | undefined): void {
  const cleaned = new Map<string, string>();
  for (const { file } of results) if (!cleaned.has(file)) cleaned.set(file, slashed(cleanName(file)));
  const portable = portablePaths(new Set(cleaned.values()), root);
  const released = releasedPaths(new Set(cleaned.values()));
  for (const result of results) {
    const path = cleaned.get(result.file) ?? "";
    result.file = portable.get(path) ?? path;
    const file = released.get(path);
    if (root === undefined && file !== result.file) result.released = { ...result.released, file };
  }
}

function cleanRunErrors(errors: string[]): string[] {
  const distinct = [...new Set(errors)];
  const kept = distinct.slice(0, MAX_RUN_ERRORS).map((error) => cleanMessage(stripColours(error).trim()));
  if (distinct.length > kept.length) kept.push(`… and ${distinct.length - kept.length} more errors outside tests.`);
  return kept.map((error) => error || "The run failed outside its tests, and the report does not say why.");
}

/** The one exit of every format: whatever a report held, what leaves here is bounded and can be stored. */
export function finishReport(draft: NamedDraft, root: string | undefined): ParsedReport {
  const { format, results, startedAt = null, shard = null, testDir = null, runErrors = [], warnings = [] } = draft;
  checkTestCount(results.length);
  results.forEach(cleanResult);
  cleanFiles(results, root);
  const named = (draft.unloaded ?? []).filter(({ file }) => file);
  const unloaded = [...new Map(named.map((each) => [each.file, each])).values()].slice(0, MAX_RUN_ERRORS);
  unloaded.forEach(cleanResult);
  cleanFiles(unloaded, root);
  if (results.length === 0) warnings.push("The report holds no tests.");
  if (results.some(({ titlePath }) => titlePath.at(-1) === UNNAMED))
    warnings.push(`Tests with no name are listed as ${UNNAMED}.`);
  return {
    format,
    startedAt,
    durationMs: whole(draft.durationMs || results.reduce((sum, result) => sum + result.durationMs, 0)),
    shard,
    testDir: testDir && cleanName(testDir),
    results,
    runErrors: cleanRunErrors(runErrors),
    unloaded,
    warnings: [...new Set(warnings)].slice(0, MAX_RUN_ERRORS).map(cleanName),
  };
}

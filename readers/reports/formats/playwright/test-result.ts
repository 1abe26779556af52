// What Playwright's JSON, blob and HTML reports have in common, so that one run reads the same from each.
import { NAME_SEPARATOR, type Outcome } from "@/lib/contracts/results";
import { packageOfFolder, relativePath } from "../../paths";
import { malformed, quote } from "../../refusals";
import type { Attachment, TestError, TestResult, TestRun } from "../../results";
import { loadFailure, plainError, splitErrorText, stripColours } from "../../text";
import { type Fields, fieldsOf, numberOf, objectsIn, outcomeOfStatus, textOf } from "../../values";

export type PlaywrightTest = Pick<TestResult, "file" | "titlePath" | "variant" | "line"> & {
  expectedStatus: string;
  /** Playwright's own verdict, used when the report has no tries to judge by. */
  verdict: string;
  tries: Fields[];
};

const STATUSES = new Set(["passed", "failed", "timedOut", "skipped", "interrupted"]);
const OUTCOME_BY_VERDICT = new Map<string, Outcome>([
  ["expected", "passed"],
  ["unexpected", "failed"],
  ["flaky", "flaky"],
  ["skipped", "skipped"],
]);

/** Prints an error as Playwright does. Some of its reports hold errors that are printed already. */
export function printError(value: unknown): string {
  if (typeof value === "string") return value;
  const { message, value: thrown, stack, snippet, cause } = fieldsOf(value);
  const fromStack = splitErrorText(textOf(stack));
  const frames = textOf(stack).match(/^ {4}at .*/gm) ?? [];
  const head = textOf(message) || textOf(thrown) || fromStack.message;
  const parts = [frames.length > 0 && fromStack.message.includes(head.trim()) ? fromStack.message : head];
  if (snippet) parts.push("", textOf(snippet));
  return [...parts, ...frames, ...(cause ? [`[cause]: ${printError(cause)}`] : [])].join("\n");
}

const TEST_FILE = /[^\s('"]+\.(?:spec|test)\.[cm]?[jt]sx?\b/;

/** Playwright runs nothing if one file does not load. The error's stack or its words name that file. */
export function unloadedIn(results: readonly TestResult[], runErrors: readonly string[]): TestResult[] {
  return (results.length > 0 ? [] : runErrors).flatMap((text) => {
    const file = TEST_FILE.exec(stripColours(text.slice(0, 8000)))?.[0];
    return file ? loadFailure(file.replace(/^file:\/\//, ""), text) : [];
  });
}

function failingSteps(parent: Fields): string[] {
  const steps = objectsIn(parent, "steps");
  // A step that a time-out cut short has no error, only a duration of -1.
  const step = steps.find(({ error }) => error) ?? steps.find(({ duration }) => Number(duration) === -1);
  return step ? [textOf(step.title), ...failingSteps(step)] : [];
}

function errorOf(attempt: Fields): TestError {
  if (attempt.status === "passed") return plainError("Expected to fail, but passed.");
  const printed = (Array.isArray(attempt.errors) ? attempt.errors : []).map(printError);
  // `errors` is printed in full. `error` is the first of them in parts, and all that older versions wrote.
  const first = attempt.error ? printError(attempt.error) : "";
  if (first.length > (printed[0]?.length ?? 0)) printed[0] = first;
  const error = splitErrorText(printed.join("\n\n"));
  return {
    ...error,
    message: error.message || (attempt.status === "timedOut" ? "Test timeout exceeded." : ""),
    step: failingSteps(attempt).join(NAME_SEPARATOR) || null,
  };
}

function attachmentsOf(attempt: Fields): Attachment[] {
  return objectsIn(attempt, "attachments").flatMap(({ name, contentType, path, body }): Attachment[] => {
    const label = { name: textOf(name), contentType: textOf(contentType) };
    if (path) return [{ ...label, path: textOf(path) }];
    if (body instanceof Uint8Array) return [{ ...label, bytes: body }];
    return body ? [{ ...label, bytes: Buffer.from(textOf(body), "base64") }] : [];
  });
}

export function toTestResult(test: PlaywrightTest): TestResult {
  const { file, titlePath, variant, line, tries } = test;
  const [title, expectedStatus] = [titlePath.at(-1) ?? "", test.expectedStatus || "passed"];
  if (!STATUSES.has(expectedStatus)) {
    throw malformed(`the test ${quote(title)} has the unknown expected status ${quote(expectedStatus)}.`);
  }
  const judged = tries.filter(({ status }) => status != null && outcomeOfStatus(status, title) !== "skipped");
  const failed = judged.filter(({ status }) => status !== expectedStatus);
  let outcome: Outcome | undefined;
  if (tries.every(({ status }) => status == null)) outcome = OUTCOME_BY_VERDICT.get(test.verdict || "skipped");
  else if (failed.length === 0) outcome = judged.length > 0 ? "passed" : "skipped";
  else outcome = failed.length < judged.length ? "flaky" : "failed";
  if (!outcome) throw malformed(`the test ${quote(title)} has the unknown status ${quote(test.verdict)}.`);
  return {
    file,
    titlePath,
    variant,
    line,
    outcome,
    ...(outcome === "skipped" && !["", "skipped"].includes(test.expectedStatus) && { notRun: true }),
    durationMs: tries.reduce((sum, attempt) => sum + numberOf(attempt.duration), 0),
    retries: Math.max(0, tries.length - 1),
    error: failed[0] ? errorOf(failed[0]) : null,
    attachments: failed.flatMap(attachmentsOf),
  };
}

export function isMarkedSkipped(test: Fields): boolean {
  return objectsIn(test, "annotations").some(({ type }) => type === "skip" || type === "fixme");
}

export function shardOf(value: unknown): TestRun["shard"] {
  const [current, total] = [numberOf(fieldsOf(value).current), numberOf(fieldsOf(value).total)];
  const isValid = Number.isInteger(current) && Number.isInteger(total) && current >= 1 && current <= total;
  return isValid && total < 2 ** 31 ? { current, total } : null;
}

export function testDirOf(configFile: string, rootDir: string): string | null {
  return configFile && rootDir ? relativePath(`${configFile}/..`, rootDir) : null;
}

/** Playwright's paths start at its `rootDir`, so two packages may well have the same ones. */
export function inPackage(results: TestResult[], rootDir: string): TestResult[] {
  const name = packageOfFolder(rootDir);
  if (name) for (const result of results) result.package = name;
  return results;
}

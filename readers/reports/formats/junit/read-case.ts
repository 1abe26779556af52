import { NAME_SEPARATOR, type Outcome } from "@/lib/contracts/results";
import { attachmentAt } from "../../attachments";
import type { Attachment, TestError, TestResult } from "../../results";
import { detached, loadFailure, plainError, splitErrorText, stripColours } from "../../text";
import { numberOf, statusOfWord } from "../../values";
import { type Case, nameCase, type Problem, SCRIPT_FILE } from "./name-case";

const PLACEHOLDER = /^(?:|failed|failure|error|test failed|test failure|assertion failed)\.?$/i;
const EXIT_CODE = /^exited with error code \d+$/;
const TELLING = /\b(?:fail(?:ed|ure|s)?|fatal|panic(?:ked)?|assert\w*|expected)\b|(?:error|exception)\b/i;
/** Totals change whenever a test is added. */
const TOTALS = /\d+ (?:tests?|failed|passed)\b/i;
const TELLING_LINES = 5;
const PLAYWRIGHT_HEADER = /^ {0,4}(?:\[.*\] › )?\S.*?:\d+:\d+ › (.*)/;
/** Where the first try's errors end in Playwright's text. */
const PLAYWRIGHT_TRAILER = /^ {4}(?:Retry #\d+ ─|attachment #\d+: |Error Context: )/m;
const ATTACHMENT = /\[\[ATTACHMENT\|([^\]\n]{1,1000})\]\]/g;
/** A class of error, a stack frame, or the message of a failed assertion. */
const ERROR_IN_SKIP = /(?:Error|Exception|Failure)\b|^[ \t]*at \S+\(|\bexpected:? .{1,200} but /m;
/** Thrown to skip a test on purpose. */
const MEANT_SKIP = /Skip\w{0,20}Exception|Assumption|TestAborted|Pending\w{0,20}Exception|^pytest\./;

/** Playwright writes what its terminal shows: a header that ends in the failing step, then every try. */
function playwrightError(text: string, title: string): TestError | undefined {
  const [header = "", ...lines] = text.replace(/^\s*\n/, "").split("\n");
  const titles = PLAYWRIGHT_HEADER.exec(header.slice(0, 2000))?.[1];
  if (titles === undefined) return undefined;
  const firstTry =
    lines
      .join("\n")
      .split(PLAYWRIGHT_TRAILER)
      .find((part) => part.trim()) ?? "";
  const stepsAt = titles.indexOf(NAME_SEPARATOR, titles.indexOf(title) + title.length);
  const step = stepsAt < 0 ? null : titles.slice(stepsAt + NAME_SEPARATOR.length).replace(/ ─*$/, "");
  return { ...splitErrorText(firstTry.replace(/^─+\n/, "").replace(/^ {4}/gm, "")), step };
}

function errorOf({ attributes, text }: Problem, title: string): TestError {
  const body = stripColours(detached(text));
  const fromPlaywright = playwrightError(body, title);
  if (fromPlaywright) return fromPlaywright;

  const fromBody = splitErrorText(body.trim());
  const summary = stripColours(detached(attributes.message ?? "")).trim();
  const firstLine = (fromBody.message.split("\n", 1)[0] ?? "").trim();
  const isInBody = firstLine.includes(summary.split("\n", 1)[0]?.slice(0, 20) ?? "");
  // The body usually opens with the whole message, but pytest's, for one, is source code.
  if (firstLine && (PLACEHOLDER.test(summary) || isInBody || attributes.type === "FAILURE")) return fromBody;
  const type = attributes.type ?? "";
  const isNamed = /(?:Error|Exception)$/.test(type) && !summary.includes(type);
  const message = summary ? (isNamed ? `${type}: ${summary}` : summary) : type;
  return { ...fromBody, message, stack: body.trim() || null };
}

/** CTest and Bazel leave the reason in the output. Without it, all failures of a test would have one signature. */
export function explainedBy(error: TestError, output: string): TestError {
  if (error.stack || !(PLACEHOLDER.test(error.message) || EXIT_CODE.test(error.message))) return error;
  const stack = stripColours(output).trim();
  const telling = stack.split(/\r?\n/).filter((line) => TELLING.test(line) && !TOTALS.test(line));
  const message = [error.message, ...telling.slice(0, TELLING_LINES)].join("\n").trim();
  return { ...error, message, stack: stack || null };
}

/** WebdriverIO writes an empty `<failure>` before the `<error>` that has the message. */
export function caseError(problems: Problem[], title: string, output = ""): TestError {
  const errors = problems.slice(0, 20).map((problem) => errorOf(problem, title));
  const [first, ...others] = errors.filter((error) => error.message);
  const stack = others.length > 0 ? errors.map((error) => error.stack ?? error.message).join("\n\n") : first?.stack;
  return explainedBy({ message: "", snippet: null, step: null, ...first, stack: stack ?? null }, output);
}

/** The Jenkins convention, which Playwright and others follow. */
export function attachmentsIn(output: string): Attachment[] {
  const paths = new Set([...output.matchAll(ATTACHMENT)].map(([, path = ""]) => path));
  return [...paths].map(attachmentAt);
}

function outcomeOf({ attributes, failures, flakes, reruns, skipped }: Case): Outcome {
  // Node's test runner records the failure of a test that is only a to-do.
  if (skipped?.attributes.type === "todo") return "skipped";
  // Flank and Firebase Test Lab keep the failures of a test that passed in the end.
  if (failures.length > 0) return attributes.flaky === "true" ? "flaky" : "failed";
  const { status, result } = attributes;
  const stated = [status && statusOfWord(status), result && statusOfWord(result)];
  if (skipped || stated.includes("skipped") || attributes.ignored === "true") return "skipped";
  if (stated.includes("failed") || reruns.length > 0) return "failed";
  return flakes.length > 0 ? "flaky" : "passed";
}

/** The error of a case that is marked as skipped, if it carries one. */
export function errorOfSkip({ skipped }: Case, result: TestResult): TestError | null {
  if (!skipped || result.error) return skipped && result.error;
  const { type = "", message = "" } = skipped.attributes;
  const text = `${type}\n${message}\n${skipped.text}`.slice(0, 2000);
  if (!ERROR_IN_SKIP.test(text) || MEANT_SKIP.test(text)) return null;
  return caseError([skipped], result.titlePath.join(NAME_SEPARATOR));
}

/** Several producers invent a test case to carry the error of a file that could not be loaded. */
export function isLoadFailure({ attributes: { name = "", classname = "" }, suite, failures }: Case): boolean {
  const [first] = failures;
  if (!first) return false;
  return (
    first.attributes.message === "collection failure" ||
    classname === "unittest.loader._FailedTest" ||
    /^\[(?:build|setup) failed\]$/.test(name) ||
    `${classname} ${name}`.includes("Test suite failed to run") ||
    (name === suite.name && SCRIPT_FILE.test(name))
  );
}

/** pytest names a module, Go a package, and the others a file, each in a place of its own. */
export function readLoadFailure({
  attributes: { name = "", classname = "", file },
  suite,
  failures,
}: Case): TestResult {
  const script = [name, classname, suite.name].find((each) => SCRIPT_FILE.test(each));
  const place = file ?? script ?? (name.startsWith("[") ? classname || suite.name : name);
  const text = failures[0]?.text.trim() || (failures[0]?.attributes.message ?? "");
  // pytest marks the lines of the error itself.
  const marked = text.match(/(?<=^E {3}).*/gm)?.join("\n");
  const failure = loadFailure(detached(place), detached(text));
  return marked ? { ...failure, error: { ...plainError(marked), stack: text } } : failure;
}

export function readCase(testCase: Case): TestResult {
  const { attributes, failures, flakes, reruns, output } = testCase;
  const { file, titlePath, variant, line, released } = nameCase(testCase);
  const outcome = outcomeOf(testCase);
  const isRed = outcome === "failed" || outcome === "flaky";
  const problems = failures.length > 0 || !isRed ? failures : [...flakes, ...reruns].slice(0, 1);
  return {
    file,
    titlePath,
    variant,
    ...(released && { released }),
    line,
    outcome,
    durationMs: numberOf(attributes.time) * 1000,
    retries: flakes.length + reruns.length + (outcome === "flaky" ? failures.length : 0),
    error: isRed ? caseError(problems, titlePath.join(" › "), output.text) : null,
    attachments: isRed ? attachmentsIn(output.text) : [],
  };
}

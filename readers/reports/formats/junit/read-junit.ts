import type { Content } from "../../../archive";
import { checkTestCount, MAX_TESTS } from "../../refusals";
import type { Draft, TestError, TestResult } from "../../results";
import { MAX_MESSAGE_BYTES } from "../../text";
import { dateOf, earliest, numberOf } from "../../values";
import type { Attributes } from "../../walk-xml";
import type { Format, XmlReader } from "../format";
import { type Case, describeSuite, noteProperty, type Problem, type Suite } from "./name-case";
import { caseError, errorOfSkip, explainedBy, isLoadFailure, readCase, readLoadFailure } from "./read-case";
import { foldRetries, type Scope, scopeOf } from "./repeats";

const MARKUP = /<testcase[\s/>]|<!\[CDATA\[|\]\]>|<!--|-->/g;
const CLOSERS = new Map([
  ["<![CDATA[", "]]>"],
  ["<!--", "-->"],
]);
const CASE_TAG = Buffer.from("<testcase");
const LONGEST_MARKUP = "<testcase>".length;

/** Counts too many if anything, since it does not know text from markup, and is quicker for that. */
async function mayHaveTooMany(bytes: AsyncIterable<Uint8Array>): Promise<boolean> {
  let cases = 0;
  for await (const chunk of bytes) {
    const buffer = Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length);
    for (let at = buffer.indexOf(CASE_TAG); at >= 0; at = buffer.indexOf(CASE_TAG, at + 1)) cases++;
    // One more, as the chunk's end may cut a tag.
    if (++cases > MAX_TESTS) return true;
  }
  return false;
}

/** Refuses a report with too many cases in a fraction of the time and memory that reading them would take. */
async function refuseTooManyCases(content: Content): Promise<void> {
  if (!(await mayHaveTooMany(content()))) return;
  let [cases, rest] = [0, ""];
  let closer: string | undefined;
  for await (const chunk of content()) {
    const text = rest + Buffer.from(chunk).toString("latin1");
    let end = 0;
    for (const { 0: markup, index } of text.matchAll(MARKUP)) {
      end = index + markup.length;
      if (closer) closer = markup === closer ? undefined : closer;
      else if (markup.startsWith("<t")) cases++;
      else closer = CLOSERS.get(markup);
    }
    checkTestCount(cases);
    rest = text.slice(Math.max(end, text.length - LONGEST_MARKUP));
  }
}

const ROOTS = new Set(["testsuites", "testsuite", "testrun"]);
const MAX_TEXT_LENGTH = 16 * MAX_MESSAGE_BYTES;
const NO_SUITE = describeSuite({}, {}, undefined, undefined);
const NO_SCOPE = scopeOf(NO_SUITE, {}, 0);

type OpenSuite = {
  suite: Suite;
  scope: Scope;
  problems: Problem[];
  output: { text: string };
  /** The counts when it opened. */
  before: { red: number; results: number };
  lastChild?: Suite;
  endsUnnamed?: boolean;
};

/** Counts come from the elements. The totals in headers are too often stale, or count tries or subtests. */
class JunitVisitor implements XmlReader {
  private readonly results: TestResult[] = [];
  private readonly scopes: Scope[] = [];
  private readonly dismissed = new Map<TestResult, TestError>();
  private readonly runErrors: string[] = [];
  private readonly unloaded: TestResult[] = [];
  private startedAt: Date | null = null;
  private seconds = 0;
  private redCount = 0;
  private suiteCount = 0;
  private root: Attributes = {};
  private readonly suites: OpenSuite[] = [];
  private readonly cases: Case[] = [];
  /** By depth: what kind of element is open there, and where its text goes. */
  private readonly kinds: ("suite" | "case" | null)[] = [];
  private readonly sinks: ({ text: string } | undefined)[] = [];
  private depth = 0;

  open(name: string, attributes: Attributes, depth: number): boolean {
    if (depth === 1) this.openRoot(name, attributes);
    this.depth = depth;
    this.kinds[depth] = null;
    this.sinks[depth] = undefined;
    if (name === "testcase") this.openCase(attributes);
    else if (ROOTS.has(name)) this.openSuite(name, attributes);
    else this.sinks[depth] = this.openDetail(name, attributes) ?? this.sinks[depth - 1];
    return this.sinks[depth] !== undefined;
  }

  text(text: string): void {
    const sink = this.sinks[this.depth];
    if (sink && sink.text.length < MAX_TEXT_LENGTH) sink.text += text;
  }

  close(depth: number): void {
    if (this.kinds[depth] === "case") this.closeCase();
    else if (this.kinds[depth] === "suite") this.closeSuite();
    this.depth = depth - 1;
  }

  draft(): Draft {
    const { startedAt, runErrors, unloaded, results, scopes, dismissed } = this;
    return {
      startedAt,
      durationMs: this.seconds * 1000,
      runErrors,
      unloaded,
      ...foldRetries({ results, scopes, dismissed }),
    };
  }

  private openRoot(name: string, attributes: Attributes): void {
    this.root = name === "testsuite" ? {} : attributes;
    this.seconds += numberOf(attributes.time);
  }

  private openSuite(element: string, attributes: Attributes): void {
    const parent = this.suites.at(-1);
    // The name of <testsuites> is a run's label, and no part of a test.
    const own = element === "testsuite" ? attributes : { ...attributes, name: "" };
    const suite = describeSuite(own, this.root, parent?.suite, parent?.lastChild);
    if (parent) parent.lastChild = suite;
    const scope = scopeOf(suite, this.root, this.suiteCount++);
    const before = { red: this.redCount, results: this.results.length };
    this.suites.push({ suite, scope, problems: [], output: { text: "" }, before });
    this.kinds[this.depth] = "suite";
    if (attributes.timestamp) this.startedAt = earliest(this.startedAt, dateOf(attributes.timestamp));
  }

  private closeSuite(): void {
    const open = this.suites.pop();
    if (!open) return;
    const { name = "", failures, errors } = open.suite.attributes;
    for (const problem of open.problems) this.addRunError(name, [problem]);
    if (open.endsUnnamed) this.addRunError(name, [{ attributes: {}, text: "The run was interrupted." }]);
    // Bazel's suite is one test, and holds its log.
    const only = this.results.length === open.before.results + 1 ? this.results.at(-1) : undefined;
    if (only?.error) only.error = explainedBy(only.error, open.output.text);
    // RSpec's `errors` are always outside its examples, and it only counts them.
    const isExplained = this.redCount > open.before.red;
    const counted = isExplained ? (name === "rspec" ? numberOf(errors) : 0) : numberOf(failures) + numberOf(errors);
    if (counted > 0) {
      const text = `The report counts failures or errors (${counted}) that belong to none of its tests.`;
      this.addRunError(name, [{ attributes: {}, text }]);
    }
  }

  private openCase(attributes: Attributes): void {
    const suite = this.suites.at(-1)?.suite ?? NO_SUITE;
    this.cases.push({ attributes, suite, failures: [], flakes: [], reruns: [], skipped: null, output: { text: "" } });
    this.kinds[this.depth] = "case";
  }

  private closeCase(): void {
    const testCase = this.cases.pop();
    if (!testCase) return;
    if (isLoadFailure(testCase)) {
      this.unloaded.push(readLoadFailure(testCase));
      return this.addRunError(testCase.attributes.name ?? "", testCase.failures);
    }
    const open = this.suites.at(-1);
    if (open?.scope.repeats === "tries") {
      // pytest leaves a row with no name for a test that it did not finish: an old plugin's try, or the run's last.
      open.endsUnnamed = testCase.attributes.name === undefined && testCase.failures.length === 0;
      if (open.endsUnnamed) return;
    }
    const result = readCase(testCase);
    const skipError = errorOfSkip(testCase, result);
    if (skipError) this.dismissed.set(result, skipError);
    if (result.error || testCase.failures.length > 0) this.redCount++;
    checkTestCount(this.results.push(result));
    this.scopes.push(open?.scope ?? NO_SCOPE);
  }

  /** Returns where the element's text belongs, if anywhere. */
  private openDetail(name: string, attributes: Attributes): { text: string } | undefined {
    const testCase = this.cases.at(-1);
    if (name === "system-out" || name === "system-err") return (testCase ?? this.suites.at(-1))?.output;
    const suite = this.suites.at(-1)?.suite;
    if (name === "property" && suite && !testCase) noteProperty(suite, attributes);
    const parentKind = this.kinds[this.depth - 1];
    if (name === "skipped" && testCase) {
      testCase.skipped = { attributes, text: "" };
      return testCase.skipped;
    }
    let problems: Problem[] | undefined;
    if (name === "failure" || name === "error") {
      problems = parentKind === "suite" ? this.suites.at(-1)?.problems : parentKind ? testCase?.failures : undefined;
    } else if (name === "flakyFailure" || name === "flakyError") problems = testCase?.flakes;
    else if (name === "rerunFailure" || name === "rerunError") problems = testCase?.reruns;
    if (!problems) return undefined;
    const problem = { attributes, text: "" };
    checkTestCount(problems.push(problem));
    return problem;
  }

  private addRunError(where: string, problems: Problem[]): void {
    const { message, stack } = caseError(problems, "");
    const text = stack?.includes(message) ? stack : [message, stack].filter(Boolean).join("\n");
    this.redCount++;
    checkTestCount(this.runErrors.push(where ? `${where}: ${text || "failed outside its tests."}` : text));
  }
}

export const junit: Format<"junit"> = {
  name: "junit",
  label: "JUnit XML",
  syntax: "xml",
  roots: [...ROOTS],
  reader: () => new JunitVisitor(),
  refuseEarly: refuseTooManyCases,
};

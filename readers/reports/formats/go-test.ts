import { AppError } from "@/lib/errors";
import { parseJson } from "../parse-json";
import { checkTestCount, malformed, quote, truncated } from "../refusals";
import type { Draft, TestError, TestResult } from "../results";
import { Retriable } from "../retries";
import { loadFailure, MAX_MESSAGE_BYTES } from "../text";
import { dateOf, type Fields, fieldsOf, numberOf, textOf } from "../values";
import type { Format } from "./format";

const EVENT = /^\s*\{\s*(?:"(?:Time|ImportPath|Package|Test)": ?"[^"]*", ?){0,4}"Action": ?"/;
/** Before Go 1.24 this line, like the compiler's errors, is plain text among the events. */
const BUILD_FAILED = /^FAIL\s+(\S+) \[(?:build|setup) failed\]/;
const FRAMING = /^(?:=== [A-Z]+ | *--- (?:PASS|FAIL|SKIP|BENCH): |(?:PASS|FAIL)$|FAIL\t|exit status \d+$|coverage: )/;
const CRASH = /^(?:panic|fatal error): /;
/** What shows a pass whose own event is missing. A benchmark never has one. */
const PASSED = /^ *--- PASS: | ns\/op\b/m;
const MAX_OUTPUT_LENGTH = 4 * MAX_MESSAGE_BYTES;
const MAX_BROKEN_LINES = 1000;

type State = "running" | "paused" | "passed" | "failed" | "skipped";
const STATE_BY_ACTION = new Map<string, State>([
  ["run", "running"],
  ["cont", "running"],
  ["pause", "paused"],
  ["pass", "passed"],
  ["bench", "passed"],
  ["fail", "failed"],
  ["skip", "skipped"],
]);

type Test = { name: string; parent?: Test; state: State; seconds: number; output: string; error?: TestError };

/** One run of a package's test program. `crash` is all that it printed from a panic on. */
type PackageRun = { tests: Test[]; latest: Map<string, Test>; output: string; crash: string };

function append(text: string, more: string): string {
  return text.length < MAX_OUTPUT_LENGTH ? text + more : text;
}

function hasEnded({ state }: Test): boolean {
  return state !== "running" && state !== "paused";
}

function errorIn(output: string): TestError | undefined {
  const lines = output.split(/\r?\n/).filter((line) => !FRAMING.test(line));
  const text = lines.join("\n").replace(/^ {4}/gm, "").trim();
  if (!text) return undefined;
  const dump = text.search(/^goroutine \d+ .{0,100}\[/m);
  return {
    message: dump > 0 ? text.slice(0, dump).trim() : text,
    stack: dump > 0 ? text : null,
    snippet: null,
    step: null,
  };
}

function applyToTest(run: PackageRun, name: string, action: string, event: Fields): void {
  const state = STATE_BY_ACTION.get(action);
  let test = run.latest.get(name);
  if (!state && action !== "output") return;
  const endsAgain = test && hasEnded(test) && state && state !== "running" && state !== "paused";
  if (!test || action === "run" || endsAgain) {
    const parent = run.latest.get(name.slice(0, Math.max(0, name.lastIndexOf("/"))));
    test = { name, parent, state: "running", seconds: 0, output: "" };
    run.tests.push(test);
    run.latest.set(name, test);
  }
  if (!state) test.output = append(test.output, textOf(event.Output));
  else if (!hasEnded(test)) Object.assign(test, { state, seconds: numberOf(event.Elapsed) });
  if (test.state === "passed" || test.state === "skipped") test.output = "";
}

/** A test with no end was running when its program died, unless it was still waiting for its turn. */
function settle(test: Test, hasPackageFailed: boolean): void {
  if (hasEnded(test)) return;
  if (/^ *--- FAIL: /m.test(test.output)) test.state = "failed";
  else if (/^ *--- SKIP: /m.test(test.output)) test.state = "skipped";
  else if (!hasPackageFailed || test.parent?.state === "passed" || PASSED.test(test.output)) test.state = "passed";
  else if (test.state === "running") test.state = "failed";
}

function resultsOf(file: string, { tests, crash }: PackageRun, hasFailed: boolean): TestResult[] {
  for (const test of tests) settle(test, hasFailed);
  const crashError = errorIn(crash);
  // Subtests come first, so that a parent with nothing to say takes the error of its first failed one.
  for (const test of tests.toReversed()) {
    if (test.state !== "failed") continue;
    test.error = errorIn(test.output) ?? test.error ?? crashError;
    if (test.parent && test.error) test.parent.error = test.error;
  }
  return tests.map(({ name, state, seconds, error }) => ({
    file,
    titlePath: [name],
    variant: "",
    line: null,
    outcome: state === "running" || state === "paused" ? "skipped" : state,
    ...(state === "paused" && { notRun: true }),
    durationMs: seconds * 1000,
    retries: 0,
    error: (state === "failed" && error) || null,
    attachments: [],
  }));
}

class GoRun {
  private readonly results: TestResult[] = [];
  private readonly runErrors: string[] = [];
  private readonly unloaded: TestResult[] = [];
  private readonly open = new Map<string, PackageRun>();
  private readonly retriable = new Retriable();
  /** What the compiler printed, by the package that it was building. */
  private readonly builds = new Map<string, string>();
  private readonly failedBuilds = new Set<string>();
  private building = "";
  private count = 0;
  private times: { first?: unknown; last?: unknown } = {};

  event(event: Fields): void {
    const [action, name, test] = [textOf(event.Action), textOf(event.Package), textOf(event.Test)];
    if (event.Time) this.times = { first: this.times.first ?? event.Time, last: event.Time };
    if (action === "build-output") return this.addBuildOutput(textOf(event.ImportPath), textOf(event.Output));
    if (action === "build-fail") return checkTestCount(this.failedBuilds.add(textOf(event.ImportPath)).size);

    let run = this.open.get(name);
    if (run && action === "start") throw truncated(`the package ${quote(name)} starts again before its end`);
    if (!run) {
      run = { tests: [], latest: new Map(), output: "", crash: "" };
      checkTestCount(this.open.set(name, run).size);
    }
    const output = textOf(event.Output);
    // A program that goes on to another test has only logged a panic.
    if (action === "run") run.crash = "";
    else if (run.crash || CRASH.test(output)) run.crash = append(run.crash, output);
    if (test) {
      const before = run.tests.length;
      applyToTest(run, test, action, event);
      checkTestCount((this.count += run.tests.length - before));
    } else if (["pass", "fail", "skip"].includes(action)) this.endPackage(name, run, event);
    else run.output = append(run.output, output);
  }

  text(line: string): void {
    const failed = BUILD_FAILED.exec(line)?.[1];
    if (failed)
      return this.addRunError(failed, this.builds.get(failed) ?? this.builds.get(this.building) ?? line, true);
    if (line.startsWith("# ")) this.building = line.split(" ")[1] ?? "";
    if (this.building) this.addBuildOutput(this.building, `${line}\n`);
  }

  draft(): Draft {
    const [unfinished] = this.open.keys();
    if (unfinished !== undefined) throw truncated(`the package ${quote(unfinished)} has no end`);
    for (const build of this.failedBuilds) this.addRunError(build, this.builds.get(build) ?? "");
    const [startedAt, endedAt] = [dateOf(this.times.first), dateOf(this.times.last)];
    const durationMs = startedAt && endedAt ? Math.max(0, +endedAt - +startedAt) : 0;
    return { startedAt, durationMs, results: this.results, runErrors: this.runErrors, unloaded: this.unloaded };
  }

  private addBuildOutput(build: string, output: string): void {
    checkTestCount(this.builds.set(build, append(this.builds.get(build) ?? "", output)).size);
  }

  private addRunError(name: string, text: string, isBuild = false): void {
    if (isBuild) this.unloaded.push(loadFailure(name, text.replace(/^# .*\n/, "")));
    checkTestCount(this.runErrors.push(`${name}: ${text.trim() || "failed outside its tests."}`));
  }

  private endPackage(name: string, run: PackageRun, { Action, FailedBuild }: Fields): void {
    this.open.delete(name);
    const results = resultsOf(name, run, Action === "fail");
    if (Action === "fail" && !results.some(({ outcome }) => outcome === "failed")) {
      this.failedBuilds.delete(textOf(FailedBuild));
      const build = BUILD_FAILED.test(run.output) ? this.builds.get(textOf(FailedBuild) || name) : undefined;
      this.addRunError(name, build ?? (run.crash || run.output), build !== undefined);
    }
    // gotestsum starts the package again for its failed tests alone. Repeats within one run are `-count`'s.
    const roots = results.filter(({ titlePath }) => !titlePath[0]?.includes("/"));
    const isRerun = roots.length > 0 && roots.every((result) => this.retriable.has(result));
    const own = isRerun
      ? results.filter((result) => !this.retriable.take(result) && result.outcome === "failed")
      : results;
    for (const result of own) {
      this.results.push(result);
      // A crash kept other tests from running, which no rerun of this one makes good.
      if (!run.crash) this.retriable.add(result);
    }
  }
}

/** Nothing for a line that is cut short, or that another stream wrote into. */
function eventIn(line: string): Fields | undefined {
  try {
    return fieldsOf(parseJson(line).value);
  } catch (error) {
    if (error instanceof AppError && ["truncated", "malformed"].includes(error.code ?? "")) return undefined;
    throw error;
  }
}

async function readGoEvents(lines: AsyncIterable<string>): Promise<Draft> {
  const run = new GoRun();
  let [broken, isCut] = [0, false];
  for await (const line of lines) {
    if (!line.trim()) continue;
    const isEvent = EVENT.test(line);
    const event = isEvent ? eventIn(line) : undefined;
    if (event) run.event(event);
    else run.text(line);
    if (isEvent && !event && ++broken > MAX_BROKEN_LINES) throw malformed("too many of its lines are broken JSON.");
    isCut = !event && line.startsWith("{") && !line.trimEnd().endsWith("}");
  }
  if (isCut) throw truncated("its last line is not complete");
  return { ...run.draft(), warnings: broken > 0 ? [`Lines of broken JSON were ignored: ${broken}.`] : [] };
}

export const goTest: Format<"go-test-json"> = {
  name: "go-test-json",
  label: "go test -json",
  inZip: /\.(?:jsonl|ndjson)$/i,
  isSecondChoice: true,
  syntax: "lines",
  matches: (line) => EVENT.test(line) || BUILD_FAILED.test(line),
  read: readGoEvents,
};

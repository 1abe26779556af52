import type { Outcome } from "@/lib/contracts/results";
import { checkTestCount } from "../refusals";
import type { Draft, TestResult } from "../results";
import { loadFailure, splitErrorText, stripColours } from "../text";
import { dateOf, type Fields, fieldsOf, numberOf, objectsIn, outcomeOfStatus, textOf, textsOf } from "../values";
import type { Format } from "./format";

const LOAD_FAILURE = "Test suite failed to run";
/** Vitest writes the stack that it took when the test was declared, in place of the time-out's message. */
const VITEST_TIME_OUT = /^Error: STACK_TRACE_ERROR/;

function readTest(test: Fields, file: string): TestResult {
  const title = textOf(test.title) || textOf(test.fullName);
  const earlierErrors = textsOf(test.retryReasons).filter(Boolean);
  const errors = textsOf(test.failureMessages).filter(Boolean);
  let outcome: Outcome = outcomeOfStatus(test.status, title);
  // Jest counts the tries. Vitest only keeps the errors of the failed ones on the test that passed.
  const retries = Math.max(
    numberOf(test.invocations) - 1,
    earlierErrors.length,
    outcome === "passed" ? errors.length : 0,
  );
  if (outcome === "passed" && retries > 0) outcome = "flaky";
  const errorText = earlierErrors[0] ?? errors[0];
  const error =
    errorText === undefined ? null : splitErrorText(errorText.replace(VITEST_TIME_OUT, "Error: Test timed out."));
  if (error && errors.length > 1) error.stack = errors.join("\n\n");
  return {
    file,
    titlePath: [...textsOf(test.ancestorTitles), title],
    variant: "",
    line: numberOf(fieldsOf(test.location).line),
    outcome,
    durationMs: numberOf(test.duration),
    retries,
    error,
    attachments: [],
  };
}

/** The output of `jest --json` and of Vitest's json reporter. Jest's unformatted results have other field names. */
function readJest(report: Fields): Draft {
  const results: TestResult[] = [];
  const runErrors: string[] = [];
  const unloaded: TestResult[] = [];
  const startedAt = dateOf(report.startTime);
  let endedAt = 0;
  for (const suite of objectsIn(report, "testResults")) {
    const file = textOf(suite.name ?? suite.testFilePath);
    const tests = objectsIn(suite, "assertionResults" in suite ? "assertionResults" : "testResults");
    checkTestCount(results.length + tests.length);
    const own = tests.map((test) => readTest(test, file));
    for (const result of own) results.push(result);
    endedAt = Math.max(endedAt, dateOf(suite.endTime)?.getTime() ?? 0);

    const message = textOf(suite.message ?? suite.failureMessage).trim();
    const isUnexplained = suite.status === "failed" && !own.some((result) => result.outcome === "failed");
    // Jest repeats its tests' errors here. Vitest, whose tests have `meta`, puts only the file's own.
    const isFileError = message !== "" && tests.some((test) => "meta" in test);
    if (isUnexplained || isFileError || suite.testExecError || message.includes(LOAD_FAILURE)) {
      runErrors.push(`${file}: ${message || "failed outside its tests, such as in a hook."}`);
      if (message && tests.length === 0) unloaded.push(loadFailure(file, stripColours(message)));
    }
  }
  if (report.runExecError) runErrors.push(textOf(fieldsOf(report.runExecError).message));
  if (report.wasInterrupted === true) runErrors.push("The run was interrupted.");
  const looksGreen = runErrors.length === 0 && !results.some((result) => result.outcome === "failed");
  if (report.success === false && results.length > 0 && looksGreen) {
    runErrors.push("The run failed although no test did, such as on an unhandled error or a coverage threshold.");
  }
  const durationMs = startedAt ? Math.max(0, endedAt - startedAt.getTime()) : 0;
  return { startedAt, durationMs, results, runErrors, unloaded };
}

export const jestJson: Format<"jest-json"> = {
  name: "jest-json",
  label: "Jest or Vitest JSON",
  syntax: "json",
  matches: (report) => "testResults" in fieldsOf(report),
  read: (report) => readJest(fieldsOf(report)),
};

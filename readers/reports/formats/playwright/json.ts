import { checkTestCount } from "../../refusals";
import type { Draft, TestResult } from "../../results";
import { dateOf, earliest, type Fields, fieldsOf, isFields, numberOf, objectsIn, textOf } from "../../values";
import type { Format } from "../format";
import { inPackage, printError, shardOf, testDirOf, toTestResult, unloadedIn } from "./test-result";

function readPlaywrightJson(report: Fields): Draft {
  const [config, stats] = [fieldsOf(report.config), fieldsOf(report.stats)];
  const runStart = dateOf(stats.startTime);
  const results: TestResult[] = [];
  let firstTestStart: Date | null = null;

  function visit(suite: Fields, file: string, parents: string[]): void {
    for (const spec of objectsIn(suite, "specs")) {
      for (const test of objectsIn(spec, "tests")) {
        const tries = objectsIn(test, "results");
        if (!runStart) firstTestStart = earliest(firstTestStart, dateOf(tries[0]?.startTime));
        const result = toTestResult({
          file,
          titlePath: [...parents, textOf(spec.title)],
          variant: textOf(test.projectName),
          // A test that a helper declares has its line in the helper's file.
          line: (spec.file ?? file) === file ? numberOf(spec.line) : null,
          expectedStatus: textOf(test.expectedStatus),
          verdict: textOf(test.status),
          tries,
        });
        checkTestCount(results.push(result));
      }
    }
    for (const child of objectsIn(suite, "suites")) visit(child, file, [...parents, textOf(child.title)]);
  }

  for (const suite of objectsIn(report, "suites")) visit(suite, textOf(suite.file) || textOf(suite.title), []);
  const runErrors = Array.isArray(report.errors) ? report.errors.map(printError) : [];
  return {
    startedAt: runStart ?? firstTestStart,
    durationMs: numberOf(stats.duration),
    shard: shardOf(config.shard),
    testDir: testDirOf(textOf(config.configFile), textOf(config.rootDir)),
    results: inPackage(results, textOf(config.rootDir)),
    runErrors,
    unloaded: unloadedIn(results, runErrors),
  };
}

export const playwrightJson: Format<"playwright-json"> = {
  name: "playwright-json",
  label: "Playwright JSON",
  syntax: "json",
  matches: (report) =>
    isFields(report) && "suites" in report && ["config", "errors", "stats"].some((key) => key in report),
  read: (report) => readPlaywrightJson(fieldsOf(report)),
};

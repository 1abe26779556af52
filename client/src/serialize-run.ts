import { existsSync, openAsBlob } from "node:fs";
import { relative, sep } from "node:path";
import type {
  FullConfig,
  FullResult,
  Suite,
  TestCase,
  TestError,
  TestResult,
  TestStep,
} from "@playwright/test/reporter";
import { isWorthSending, type Part } from "./upload";

export type FinishedRun = { config: FullConfig; suite: Suite; errors: TestError[]; result: FullResult };

function namedSteps(steps: TestStep[]): object[] {
  return steps
    .filter(({ category }) => category === "test.step")
    .map(({ title, duration, error, steps }) => ({
      title,
      duration,
      error: error && { message: error.message },
      steps: namedSteps(steps),
    }));
}

/** Writes the part of Playwright's JSON format that Regreen reads, which leaves out all that tests print. */
export async function serializeRun({
  config,
  suite: root,
  errors,
  result,
}: FinishedRun): Promise<{ report: object; attachments: Part[] }> {
  const files: { name: string; open(): Blob | Promise<Blob> }[] = [];
  const fromRoot = (path: string) => relative(config.rootDir, path).split(sep).join("/");

  function attachmentsOf({ attachments }: TestResult): object[] {
    return attachments.flatMap(({ name, contentType, path, body }) => {
      if (!isWorthSending(contentType) || !(body ?? (path && existsSync(path)))) return [];
      const label = path ? fromRoot(path) : `inline/${files.length}`;
      files.push({ name: label, open: () => (body ? new Blob([new Uint8Array(body)]) : openAsBlob(path ?? "")) });
      return [{ name, contentType, path: label }];
    });
  }

  function specOf(test: TestCase): object {
    const results = test.results.map((attempt) => {
      const { status, duration, retry, errors, steps } = attempt;
      if (status === test.expectedStatus) return { status, duration, retry };
      return { status, duration, retry, errors, steps: namedSteps(steps), attachments: attachmentsOf(attempt) };
    });
    const { title, location, expectedStatus } = test;
    const tests = [{ projectName: test.parent.project()?.name, expectedStatus, status: test.outcome(), results }];
    return { title, file: fromRoot(location.file), line: location.line, tests };
  }

  function suiteOf({ title, location, tests, suites }: Suite): object {
    return { title, file: location && fromRoot(location.file), specs: tests.map(specOf), suites: suites.map(suiteOf) };
  }

  const { configFile, rootDir, shard, version } = config;
  const report = {
    config: { configFile, rootDir, shard, version },
    suites: root.suites.flatMap((project) => project.suites.map(suiteOf)),
    errors: result.status === "interrupted" ? [...errors, { message: "The run was interrupted." }] : errors,
    stats: { startTime: result.startTime.toISOString(), duration: result.duration },
  };
  return {
    report,
    attachments: await Promise.all(files.map(async ({ name, open }) => ({ name, content: await open() }))),
  };
}

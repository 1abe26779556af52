import type { Outcome } from "@/lib/contracts/results";

export interface SampleTest {
  title: string;
  /** "failed" if there is an error, else "passed". */
  outcome?: Outcome;
  error?: string;
  file?: string;
  variant?: string;
  durationMs?: number;
  /** Playwright only. `body` is base64. */
  attachments?: { name: string; contentType: string; path?: string; body?: string }[];
}

export interface SampleRun {
  startedAt?: Date | string;
  /** Errors outside any test. Playwright only. */
  runErrors?: string[];
}

function withDefaults(test: SampleTest) {
  const outcome: Outcome = test.error ? "failed" : "passed";
  const error = `Error: ${test.title} went wrong`;
  return { file: "shop.spec.ts", variant: "chromium", durationMs: 10, attachments: [], outcome, error, ...test };
}

/** `count` tests titled "test 1", "test 2" and so on. Given an `error`, they share one signature. */
export function manyTests(count: number, shared: Partial<SampleTest> = {}): SampleTest[] {
  return Array.from({ length: count }, (_, index) => ({ ...shared, title: `${shared.title ?? "test"} ${index + 1}` }));
}

/** Names come out as "shop.spec.ts › title". */
export function playwrightReport(tests: SampleTest[], { startedAt, runErrors = [] }: SampleRun = {}): string {
  const suites = tests.map(withDefaults).map(({ title, file, variant, outcome, error, durationMs, attachments }) => {
    const failure = { status: "failed", error: { message: error }, errors: [{ message: error }], attachments };
    const pass = { status: "passed" };
    const tries = { passed: [pass], failed: [failure], flaky: [failure, pass], skipped: [{ status: "skipped" }] };
    const test = {
      projectName: variant,
      expectedStatus: outcome === "skipped" ? "skipped" : "passed",
      status: { passed: "expected", failed: "unexpected", flaky: "flaky", skipped: "skipped" }[outcome],
      results: tries[outcome].map((result, retry) => ({ ...result, retry, duration: retry === 0 ? durationMs : 0 })),
    };
    return { title: file, file, specs: [{ title, file, line: 3, column: 1, tests: [test] }] };
  });
  const errors = runErrors.map((message) => ({ message }));
  return JSON.stringify({ config: {}, suites, errors, stats: { startTime: startedAt && new Date(startedAt) } });
}

export const escapeXml = (text: string) => text.replace(/[&<>"\n]/g, (character) => `&#${character.charCodeAt(0)};`);

export function junitReport(tests: SampleTest[], { startedAt }: SampleRun = {}): string {
  const timestamp = startedAt ? ` timestamp="${new Date(startedAt).toISOString()}"` : "";
  const suites = tests.map(withDefaults).map(({ title, file, outcome, error, durationMs }) => {
    const message = `message="${escapeXml(error)}"`;
    const body = {
      passed: "",
      failed: `<failure ${message}/>`,
      flaky: `<flakyFailure ${message}/>`,
      skipped: "<skipped/>",
    };
    const attributes = `classname="${escapeXml(file)}" name="${escapeXml(title)}" time="${durationMs / 1000}"`;
    return `<testsuite name="${escapeXml(file)}"${timestamp}><testcase ${attributes}>${body[outcome]}</testcase></testsuite>`;
  });
  return `<?xml version="1.0" encoding="UTF-8"?>\n<testsuites>\n${suites.join("\n")}\n</testsuites>\n`;
}

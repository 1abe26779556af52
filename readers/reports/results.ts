import { NAME_SEPARATOR, type Outcome, type Summary } from "@/lib/contracts/results";

export type TestError = {
  /** May hold colour codes. */
  message: string;
  stack: string | null;
  snippet: string | null;
  /** The failing step, with its parents. */
  step: string | null;
  /** The title of the failing test, which stands in for the step when the report names no place at all. */
  test?: string;
};

export type Attachment = {
  name: string;
  contentType: string;
  /** Exactly as the report names it. It is a label: never open it on this machine. */
  path?: string;
  /** Present when the report itself holds the content. */
  bytes?: Uint8Array;
};

export type TestResult = {
  /** The file, else the suite; with forward slashes and no checkout directory. */
  file: string;
  /** Never empty: the last item is the test's own title. */
  titlePath: string[];
  /** Playwright project or browser; "" when there is none. */
  variant: string;
  /** The package that `file` is relative to, where the report tells it apart from the path. */
  package?: string;
  /** What the first release read, where that differs. Its stored keys are made of these. */
  released?: { file?: string; variant?: string };
  line: number | null;
  outcome: Outcome;
  /** Counted as skipped, but meant to run: it was interrupted, or a test that it depends on failed. */
  notRun?: boolean;
  /** Whole milliseconds, over all tries. */
  durationMs: number;
  retries: number;
  /** The error of the first failed try. Set exactly when the outcome is failed or flaky. */
  error: TestError | null;
  /** Those of failed tries only. */
  attachments: Attachment[];
};

export type TestRun = {
  startedAt: Date | null;
  durationMs: number;
  shard: { current: number; total: number } | null;
  /**
   * The folder that each `file` is relative to, seen from the folder of the framework's configuration ("" for the
   * same one). Null when the report does not say: `file` is then the end of the real path.
   */
  testDir: string | null;
  results: TestResult[];
  runErrors: string[];
  /** Those of them that are a file which did not load, each as a failure that can be repaired. They count as no test. */
  unloaded: TestResult[];
  warnings: string[];
};

/** What a format's reader finds. Paths may still be absolute, and texts are not yet cleaned or cut. */
export type Draft = Pick<TestRun, "results"> & Partial<TestRun>;

/** What tells a test from the others of its project. Names hold no control characters, so no two tests share one. */
export function testKey({ file, titlePath, variant }: Pick<TestResult, "file" | "titlePath" | "variant">): string {
  return `${variant}\x1f${file}\x1f${titlePath.join("\x1f")}`;
}

export function testOfKey(key: string): Pick<TestResult, "file" | "titlePath" | "variant"> {
  const [variant = "", file = "", ...titlePath] = key.split("\x1f");
  return { file, titlePath, variant };
}

export function testName({ file, titlePath }: Pick<TestResult, "file" | "titlePath">): string {
  return (file ? [file, ...titlePath] : titlePath).join(NAME_SEPARATOR);
}

export function summarize(results: readonly Pick<TestResult, "outcome">[]): Summary {
  const summary = { total: results.length, passed: 0, failed: 0, flaky: 0, skipped: 0 };
  for (const { outcome } of results) summary[outcome]++;
  return summary;
}

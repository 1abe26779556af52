import { z } from "zod";

const count = z.number().int().nonnegative();
const milliseconds = z.number().nonnegative();

export const proofStatus = z.enum(["PASSED", "FAILED", "REJECTED", "NOT_REPRODUCED", "INCONCLUSIVE"]);
export type ProofStatus = z.infer<typeof proofStatus>;

/** `reject` stops the proof; `flag` is for the reviewer. */
export const finding = z.object({
  rule: z.string(),
  severity: z.enum(["reject", "flag"]),
  /** Relative to the repository's root. */
  file: z.string(),
  line: z.number().int().positive(),
  message: z.string(),
});
export type Finding = z.infer<typeof finding>;

/** How a test is run: by itself, with the rest of its file, or by itself while every core is kept busy. */
export const runMode = z.enum(["alone", "file", "load"]);
export type RunMode = z.infer<typeof runMode>;

export const RUN_MODE_TEXT: Record<RunMode, string> = {
  alone: "alone",
  file: "with its file",
  load: "under CPU load",
};

export const tally = z.object({ runs: count, failed: count });
export type Tally = z.infer<typeof tally>;

/** One run of one test. `missing` means that the report did not hold the test. */
export const proofRun = z.object({
  outcome: z.enum(["passed", "failed", "skipped", "missing"]),
  duration: milliseconds,
  mode: runMode,
  /** The start of the error, masked. */
  error: z.string().optional(),
});
export type ProofRun = z.infer<typeof proofRun>;

export const testProof = z.object({
  /** The caller's own id for the test, else its name. */
  id: z.string(),
  name: z.string(),
  status: proofStatus,
  reason: z.string(),
  /** What made it fail on the base; null if nothing did. */
  mode: runMode.nullable(),
  before: tally,
  after: tally,
  /** The passes in a row that its failure rate on the base demands. */
  requiredRuns: count,
  reruns: z.array(proofRun),
});
export type TestProof = z.infer<typeof testProof>;

export const neighbours = z.object({
  /** Other tests that ran on the head. */
  checked: count,
  /** Those that pass on the base and not on the head. */
  broken: z.array(z.object({ name: z.string(), error: z.string() })),
});
export type Neighbours = z.infer<typeof neighbours>;

export const proofTiming = z.object({ setupMs: milliseconds, testsMs: milliseconds, ownMs: milliseconds });
export type ProofTiming = z.infer<typeof proofTiming>;

export const proofResult = z.object({
  /** `PASSED` only if every test that failed on the base is proven. See `tests` for a partial fix. */
  status: proofStatus,
  reason: z.string(),
  /** Share of the reruns that passed, 0 to 1. */
  successRate: z.number().min(0).max(1),
  averageDuration: milliseconds,
  allPassed: z.boolean(),
  before: tally,
  after: tally,
  findings: z.array(finding),
  /** The most demanding mode that a test needed in order to fail. */
  mode: runMode.nullable(),
  /** Share that passed among each test's first 10 reruns; null if there were none. */
  firstRerunsRate: z.number().min(0).max(1).nullable(),
  tests: z.array(testProof),
  /** Null if the proof ended before this step. */
  neighbours: neighbours.nullable(),
  base: z.string(),
  head: z.string(),
  timing: proofTiming,
});
export type ProofResult = z.infer<typeof proofResult>;

export const proofStage = z.enum(["setup", "reproduce", "guard", "rerun", "neighbours"]);
export type ProofStage = z.infer<typeof proofStage>;

/** `message` is a whole line for a person. While tests run, the counts so far come with it. */
export const proofProgress = z.object({
  stage: proofStage,
  message: z.string(),
  runs: count.optional(),
  failed: count.optional(),
  total: count.optional(),
});
export type ProofProgress = z.infer<typeof proofProgress>;

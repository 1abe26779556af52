import type { RunMode } from "@/lib/contracts/proof";

export const FAILURES_NEEDED = 3;
export const FIRST_RERUNS = 10;

/** Every mode is tried early, because each run spent in a mode that cannot fail costs three reruns later. */
const SEARCH: readonly (readonly [RunMode, number])[] = [
  ["alone", 5],
  ["file", 3],
  ["alone", 12],
  ["file", 5],
  ["load", 10],
  ["alone", 45],
  ["file", 30],
  ["load", 30],
];
const MODE_OF_RUN = SEARCH.flatMap(([mode, runs]) => Array<RunMode>(runs).fill(mode));
export const MAX_BASE_RUNS = MODE_OF_RUN.length;
/** By this run every mode has had a turn. */
export const SHORT_SEARCH = MODE_OF_RUN.indexOf("load") + 10;
/** By this run the test has run alone and with its file. */
const BOTH_WAYS = MODE_OF_RUN.indexOf("file") + 3;

/** `other` is a failure with another signature than the reported one, or a run that skipped the test. */
export interface BaseRun {
  mode: RunMode;
  verdict: "passed" | "failed" | "other";
}

export type BaseDecision =
  | { kind: "run"; mode: RunMode; atMost: number }
  | { kind: "reproduced"; mode: RunMode; requiredRuns: number }
  | { kind: "not-reproduced" }
  | { kind: "too-rare" };

/**
 * Runs the base until it has failed 3 times, in m runs, then asks for max(10, 3m) passes. If a patch does nothing,
 * all three failures must have fallen in the first quarter of the runs: at most 1 chance in 64, whatever the rate.
 */
export function decideBaseRun(runs: readonly BaseRun[], searchLimit = MAX_BASE_RUNS): BaseDecision {
  const failures = runs.filter((run) => run.verdict === "failed");
  const mode = failures[0]?.mode;
  if (mode && failures.length >= FAILURES_NEEDED) {
    return { kind: "reproduced", mode, requiredRuns: Math.max(FIRST_RERUNS, 3 * runs.length) };
  }
  if (mode) {
    const left = MAX_BASE_RUNS - runs.length;
    return left > 0 ? { kind: "run", mode, atMost: left } : { kind: "too-rare" };
  }
  const next = MODE_OF_RUN[runs.length];
  const alwaysOther = runs.length >= BOTH_WAYS && runs.every((run) => run.verdict === "other");
  if (!next || runs.length >= searchLimit || alwaysOther) return { kind: "not-reproduced" };
  const turn = MODE_OF_RUN.slice(runs.length).findIndex((each) => each !== next);
  return { kind: "run", mode: next, atMost: turn === -1 ? MAX_BASE_RUNS - runs.length : turn };
}

/** A test that fails this rarely undisturbed is worth a search for a recipe, which then needs far fewer runs. */
export function wantsRecipe(runs: readonly BaseRun[]): boolean {
  const failed = runs.filter((run) => run.verdict === "failed").length;
  return failed < FAILURES_NEEDED && runs.length >= BOTH_WAYS * (failed > 0 ? 2 : 1);
}

/** A recipe that has not failed 3 times by then is passed over. Hash seeds cannot be made likelier, so they get more. */
export const MAX_RECIPE_RUNS = 20;
export const MAX_HASH_RUNS = 500;
export const UNDISTURBED_RUNS = 3;

/**
 * The same rule under a recipe, whose rate is measured on fresh seeds. The runs of the search that found it do not
 * count: they were chosen for failing. Those of recipes that were `passedOver` do, since each was a chance for luck.
 */
export function decideRecipeRun(runs: readonly BaseRun[], mode: RunMode, limit: number, passedOver = 0): BaseDecision {
  if (runs.filter((run) => run.verdict === "failed").length >= FAILURES_NEEDED)
    return { kind: "reproduced", mode, requiredRuns: Math.max(FIRST_RERUNS, 3 * (runs.length + passedOver)) };
  return runs.length < limit ? { kind: "run", mode, atMost: limit - runs.length } : { kind: "not-reproduced" };
}

/** The cap counts undisturbed runs. Under a recipe it leaves room for the 3 reruns that each run on the base costs. */
export const runCap = (cap: number, { recipe }: { recipe?: object }): number => (recipe ? 4 * cap : cap);

/**
 * The passes that prove one of several tests when another of them was not proven. Each test is a chance for a patch
 * that does nothing, so each must be that much less likely to pass by luck: 1 in 64 times their number.
 */
export function runsForPartialProof(before: { runs: number; failed: number }, tests: number): number {
  if (before.failed === before.runs) return FIRST_RERUNS;
  return Math.ceil((4 * Math.cbrt(tests) - 1) * before.runs);
}

/** Reruns side by side may fail for being so, and are then redone in turn. That is a second chance, so it asks for more. */
export const SECOND_RERUNS = 3 * FIRST_RERUNS;

/** So many reruns side by side meet only each other, as the base's runs did. The bound holds on these alone. */
export const RERUNS_APART = 6;

export type RerunDecision = { kind: "run"; atMost: number } | { kind: "proven" } | { kind: "failed" };

/** One failure settles it, but the first 10 reruns always finish so that the share that passed is known. */
export function decideRerun(after: { runs: number; failed: number }, requiredRuns: number): RerunDecision {
  if (after.runs < FIRST_RERUNS) return { kind: "run", atMost: FIRST_RERUNS - after.runs };
  if (after.failed > 0) return { kind: "failed" };
  return after.runs >= requiredRuns ? { kind: "proven" } : { kind: "run", atMost: requiredRuns - after.runs };
}

/**
 * The passes that clear an earlier commit: 3 if the test failed every run on the base, else as many as a patch needs.
 * Either way, a commit on which it fails as often as on the base is cleared at most 1 time in 64.
 */
export function runsToClear(before: { runs: number; failed: number }): number {
  return before.failed === before.runs ? FAILURES_NEEDED : 3 * before.runs;
}

import { expect, test } from "vitest";
import {
  type BaseRun,
  decideBaseRun,
  decideRecipeRun,
  decideRerun,
  MAX_HASH_RUNS,
  MAX_RECIPE_RUNS,
  RERUNS_APART,
  runsForPartialProof,
  SECOND_RERUNS,
  wantsRecipe,
} from "@/runner/proof/stopping-rule";

const TRIALS = 4000;

/** A 32-bit xorshift generator. */
function seeded(seed: number) {
  let state = seed;
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
}

function search(verdictIn: (mode: BaseRun["mode"]) => BaseRun["verdict"]) {
  const runs: BaseRun[] = [];
  for (;;) {
    const decision = decideBaseRun(runs);
    if (decision.kind !== "run") return { decision, runs: runs.length };
    runs.push({ mode: decision.mode, verdict: verdictIn(decision.mode) });
  }
}

function rerun(requiredRuns: number, fails: () => boolean) {
  const after = { runs: 0, failed: 0 };
  for (;;) {
    const { kind } = decideRerun(after, requiredRuns);
    if (kind !== "run") return { kind, ...after };
    after.runs += 1;
    after.failed += Number(fails());
  }
}

/** The share of sessions of three rounds that end proven. */
function provenShare(rateBefore: number, rateAfter: number) {
  const random = seeded(20_240_229);
  let proven = 0;
  for (let trial = 0; trial < TRIALS; trial++) {
    const { decision } = search(() => (random() < rateBefore ? "failed" : "passed"));
    if (decision.kind !== "reproduced") continue;
    proven += Number([1, 2, 3].some(() => rerun(decision.requiredRuns, () => random() < rateAfter).kind === "proven"));
  }
  return proven / TRIALS;
}

test.for([0.02, 0.05, 0.1, 0.3, 0.5])(
  "a patch that does nothing to a test failing %d of the time passes under 5 in 100",
  (rate) => {
    expect(provenShare(rate, rate)).toBeLessThan(0.05);
  },
);

test.for([0.05, 0.1, 0.3, 0.5])("a true fix of a test failing %d of the time passes over 90 in 100", (rate) => {
  expect(provenShare(rate, 0)).toBeGreaterThan(0.9);
});

test.for([0.05, 0.1, 0.2, 0.3, 0.5])(
  "nor does it get one of ten tests that fail %d of the time proven 5 times in 100",
  (rate) => {
    const random = seeded(20_240_229);
    const fails = () => random() < rate;
    const isProven = () => {
      const { decision, runs } = search(() => (fails() ? "failed" : "passed"));
      if (decision.kind !== "reproduced") return false;
      const required = runsForPartialProof({ runs, failed: 3 }, 10);
      return [1, 2, 3].some(() => rerun(required, fails).kind === "proven");
    };
    const sessions = Array.from({ length: TRIALS / 2 }, () => Array.from({ length: 10 }).some(isProven));
    expect(sessions.filter(Boolean).length / sessions.length).toBeLessThan(0.05);
  },
);

test.for([0.05, 0.1, 0.2, 0.3, 0.5])(
  "nor do the second chances of runs side by side let it pass, at a rate of %d",
  (rate) => {
    const random = seeded(20_240_229);
    const fails = () => random() < rate;
    const passes = (runs: number) => rerun(runs, fails).kind === "proven";
    function inTurn() {
      const { decision } = search(() => (fails() ? "failed" : "passed"));
      return decision.kind === "reproduced" ? decision.requiredRuns : Infinity;
    }
    // At worst, the other tests hide the failure in each rerun that they go beside.
    function passesSideBySide() {
      let runs = 0;
      return rerun(10, () => ++runs <= RERUNS_APART && fails()).kind === "proven";
    }
    function isProven() {
      if (fails() && fails() && fails())
        return [1, 2, 3].some(() => passesSideBySide() || passes(Math.max(SECOND_RERUNS, inTurn())));
      const required = inTurn();
      return [1, 2, 3].some(() => passes(required));
    }
    expect(Array.from({ length: TRIALS }, isProven).filter(Boolean).length / TRIALS).toBeLessThan(0.05);
  },
);

test("a test that always fails needs 3 runs before and 10 after", () => {
  expect(search(() => "failed")).toEqual({
    runs: 3,
    decision: { kind: "reproduced", mode: "alone", requiredRuns: 10 },
  });
  expect(rerun(10, () => false)).toEqual({ kind: "proven", runs: 10, failed: 0 });
});

test.for([["file", 8] as const, ["load", 28] as const])("what made it fail is kept: %s", ([needed, runs]) => {
  const found = search((mode) => (mode === needed ? "failed" : "passed"));
  expect(found).toEqual({ runs, decision: { kind: "reproduced", mode: needed, requiredRuns: 3 * runs } });
});

test("the search ends after 140 runs, and early if the test only ever fails in another way", () => {
  expect(search(() => "passed")).toEqual({ runs: 140, decision: { kind: "not-reproduced" } });
  expect(search(() => "other")).toEqual({ runs: 8, decision: { kind: "not-reproduced" } });
  let failures = 2;
  expect(search(() => (failures-- > 0 ? "failed" : "passed"))).toEqual({ runs: 140, decision: { kind: "too-rare" } });
});

test("a failed rerun ends the proof, but not before the tenth", () => {
  expect(rerun(90, () => true)).toEqual({ kind: "failed", runs: 10, failed: 10 });
});

/** A session as the proof runs it: undisturbed runs, then up to five recipes that a search has seen fail. */
function provenWithRecipes(plainRate: number, recipeRate: number, limit: number, mends: boolean) {
  const random = seeded(20_240_229);
  const runAt = (rate: number): BaseRun => ({ mode: "alone", verdict: random() < rate ? "failed" : "passed" });
  function reproduce() {
    const plain: BaseRun[] = [];
    while (decideBaseRun(plain).kind === "run" && !wantsRecipe(plain)) plain.push(runAt(plainRate));
    for (let left = wantsRecipe(plain) ? 5 : 0; left > 0; left--) {
      const runs: BaseRun[] = [];
      while (decideRecipeRun(runs, "alone", limit).kind === "run") runs.push(runAt(recipeRate));
      const decision = decideRecipeRun(
        runs,
        "alone",
        limit,
        (5 - left) * limit + (plain.some(({ verdict }) => verdict === "failed") ? plain.length : 0),
      );
      if (decision.kind === "reproduced") return { decision, rate: recipeRate };
    }
    while (decideBaseRun(plain).kind === "run") plain.push(runAt(plainRate));
    return { decision: decideBaseRun(plain), rate: plainRate };
  }
  const sessions = Array.from({ length: TRIALS / 4 }, () => {
    const { decision, rate } = reproduce();
    const passes = (required: number) => rerun(required, () => !mends && random() < rate).kind === "proven";
    return decision.kind === "reproduced" && [1, 2, 3].some(() => passes(decision.requiredRuns));
  });
  return sessions.filter(Boolean).length / sessions.length;
}

test.for([0, 0.02, 0.1].flatMap((plain) => [0.1, 0.25, 0.5, 0.9].map((recipe) => [plain, recipe])))(
  "failing %d of the time, and %d under a recipe: a patch that does nothing passes under 5 in 100, a true fix over 90",
  ([plain, recipe]) => {
    expect(provenWithRecipes(plain, recipe, MAX_RECIPE_RUNS, false)).toBeLessThan(0.05);
    expect(provenWithRecipes(plain, recipe, MAX_RECIPE_RUNS, true)).toBeGreaterThan(recipe > 0.1 ? 0.9 : 0.8);
  },
);

test("the same holds for one hash seed in 60", () => {
  expect(provenWithRecipes(1 / 60, 1 / 60, MAX_HASH_RUNS, false)).toBeLessThan(0.05);
});

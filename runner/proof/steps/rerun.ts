import { copyFile, mkdtemp } from "node:fs/promises";
import { basename, join } from "node:path";
import { type ProofRun, RUN_MODE_TEXT, type RunMode, type TestProof } from "@/lib/contracts/proof";
import { plural } from "@/lib/format";
import { type Account, type Checkout, Inconclusive, type Lab, quoteOutput } from "../lab";
import { describeRecipe } from "../recipes/recipe";
import { sweep } from "../recipes/search";
import { decideRerun, FIRST_RERUNS, runCap, UNDISTURBED_RUNS } from "../stopping-rule";
import type { RunSample } from "../types";
import type { LocatedTest } from "./locate";
import type { Reproduced } from "./reproduce";
import { fewest, runTarget, sampleOf, type Way, widthOf } from "./run-target";
import { type Result, summarize } from "./run-tests";

export interface Rerun {
  proof: TestProof;
  /** The fewest assertions that a passing run made. */
  assertions: number | null;
  /** The first rerun that did not pass. */
  miss: RunSample | null;
  /** What else the head withstood, if the failure needed a recipe. */
  swept?: Account;
}

/** The head's checkout goes when the round ends, so a run's files are copied out of it. */
export async function keepFiles(lab: Lab, files: RunSample["attachments"]): Promise<RunSample["attachments"]> {
  const folder = await mkdtemp(join(lab.scratch, "miss-"));
  const kept: RunSample["attachments"] = [];
  for (const [index, { name, path }] of files.entries()) {
    const copy = join(folder, `${index}-${basename(path)}`);
    await copyFile(path, copy);
    kept.push({ name, path: copy });
  }
  return kept;
}

async function keepMiss(lab: Lab, result: Result | null, run: ProofRun, trouble: string | null): Promise<RunSample> {
  const sample = result ? sampleOf(result, run.mode) : { mode: run.mode, duration: 0, attachments: [] };
  const attachments = await keepFiles(lab, sample.attachments);
  const error = result?.error ?? trouble ?? run.error ?? "It was skipped.";
  return { ...sample, outcome: "failed", error, output: result?.output ?? error, attachments };
}

function runOf(result: Result | null, mode: RunMode, trouble: string | null): ProofRun {
  if (!result)
    return { outcome: "missing", duration: 0, mode, error: summarize(trouble ?? "The report does not hold the test.") };
  const { outcome, duration } = result;
  if (outcome === "passed" && trouble) return { outcome: "failed", duration, mode, error: summarize(trouble) };
  return { outcome, duration, mode, ...(outcome === "failed" && { error: result.summary }) };
}

export function unproven(reproduced: Reproduced, status: TestProof["status"], reason: string): TestProof {
  const { id, name, mode, recipe, before, requiredRuns } = reproduced;
  return { id, name, status, reason, mode, recipe, before, requiredRuns, after: { runs: 0, failed: 0 }, reruns: [] };
}

/** Reruns one test on the head, in the way that made it fail, until the stopping rule has an answer. */
export async function rerunTest(
  lab: Lab,
  head: Checkout,
  reproduced: Reproduced,
  test: LocatedTest,
  passedSoFar: readonly ProofRun[] = [],
  start = runTarget,
): Promise<Rerun> {
  const { requiredRuns, before, way } = reproduced;
  const { mode, recipe } = way;
  // A slow test's batches are small, so that its progress shows.
  const isQuick = reproduced.samples.every(({ duration }) => duration < 500);
  const reruns = [...passedSoFar];
  const after = { runs: reruns.length, failed: 0 };
  const counts: number[] = [];
  let miss: RunSample | null = null;
  const finish = (status: TestProof["status"], reason: string): Rerun => ({
    proof: { ...unproven(reproduced, status, reason), after, reruns },
    assertions: fewest(counts),
    miss,
  });
  const failure = (): Rerun => {
    const first = reruns.find((run) => run.outcome !== "passed");
    const reason = `It did not pass ${after.failed} of ${after.runs} reruns on the head.`;
    return finish("FAILED", reason + quoteOutput(first?.error ?? "It was skipped."));
  };

  async function runBatch(how: Way, atMost: number): Promise<number> {
    const { results, assertions, trouble, run } = await start(lab, head, test, how, atMost);
    for (const result of results) {
      const rerun = runOf(result, mode, trouble);
      reruns.push(rerun);
      if (rerun.outcome !== "passed") miss ??= await keepMiss(lab, result, rerun, trouble);
    }
    await run.discard();
    after.runs = reruns.length;
    after.failed = reruns.filter((each) => each.outcome !== "passed").length;
    if (assertions !== null && after.failed === 0) counts.push(assertions);
    return results.length;
  }

  /** One recipe can approve a patch that only dodges it, or that needs it. */
  async function beyondTheRecipe(used: NonNullable<Way["recipe"]>, passed: string): Promise<Rerun> {
    for (let left = UNDISTURBED_RUNS; left > 0;) left -= await runBatch({ mode }, left);
    if (after.failed > 0) return failure();
    const subject = { lab, checkout: head, test, ground: used.file ? { file: [] } : {} };
    const others = await sweep(subject, used, before.runs / before.failed);
    if (!others) return finish("FAILED", "It did not pass a further rerun on the head, in which its calls were noted.");
    if (others.found) {
      const { result, recipe: other } = others.found;
      reruns.push(runOf(result, mode, null));
      Object.assign(after, { runs: reruns.length, failed: 1 });
      miss = await keepMiss(lab, result, runOf(result, mode, null), null);
      return finish("FAILED", `On the head it still fails ${describeRecipe(other)}.${quoteOutput(result.summary)}`);
    }
    const alike = others.passed > 0 ? `, and under ${plural(others.passed, "recipe")} of the same kind` : "";
    const withstood = `${test.name} passed on the head under its recipe with fresh seeds, ${UNDISTURBED_RUNS} times undisturbed${alike}.`;
    const unclear = `Under ${plural(others.unclear, "recipe")} of the same kind, ${test.name} gave no verdict on the head: it ran out of time, could not run, or failed its control too.`;
    const swept = { checked: [withstood], notChecked: others.unclear > 0 ? [unclear] : [] };
    return { ...finish("PASSED", passed), swept };
  }

  try {
    for (;;) {
      const decision = decideRerun(after, requiredRuns);
      if (decision.kind === "failed") return failure();
      if (decision.kind === "proven") {
        const passed = `${reproduced.reason} It passed all ${after.runs} reruns on the head.`;
        return recipe ? await beyondTheRecipe(recipe, passed) : finish("PASSED", passed);
      }
      const cap = runCap(lab.caps.runs, way);
      const allowed = cap - before.runs - after.runs;
      if (allowed <= 0) {
        throw new Inconclusive(
          `The proof reached its cap of ${cap} runs after ${after.runs} of ${requiredRuns} reruns.`,
        );
      }
      const size = isQuick || widthOf(lab, test, way) > 1 ? FIRST_RERUNS : FIRST_RERUNS / 2;
      await runBatch(way, Math.min(decision.atMost, allowed, size));
      const how = recipe ? "under its recipe" : RUN_MODE_TEXT[mode];
      const message = `${test.name}: passed ${after.runs - after.failed} of ${after.runs} on the head, ${how} (${requiredRuns} needed)`;
      lab.progress({ stage: "rerun", message, ...after, total: requiredRuns });
    }
  } catch (error) {
    if (!(error instanceof Inconclusive)) throw error;
    return after.failed > 0 ? failure() : finish("INCONCLUSIVE", error.message);
  }
}

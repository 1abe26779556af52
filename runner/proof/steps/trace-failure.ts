import { presetOf } from "../../presets";
import { type Checkout, Inconclusive, type Lab, StepOutOfTime, withinShare } from "../lab";
import type { RunSample } from "../types";
import type { LocatedTest } from "./locate";
import { runTarget, sampleOf, type Way } from "./run-target";

const MOST_RUNS = 8;

/**
 * Runs side by side record no trace, on the base or the head. Once they have settled the matter, the test runs again
 * until it fails with one, and those runs count for nothing. Null if there is no need, or the failure did not come again.
 */
export async function traceFailure(
  lab: Lab,
  checkout: Checkout,
  { test, way }: { test: LocatedTest; way: Way },
  failure: RunSample,
  { runs, failed }: { runs: number; failed: number },
): Promise<RunSample | null> {
  const { keepTraces, framework } = lab.options;
  const isWanted = keepTraces && presetOf(framework).recordsTraces && way.sideBySide && failure.signature;
  if (!isWanted || failure.attachments.some(({ name }) => name === "trace")) return null;
  const within = withinShare(lab, 1 / 4);
  try {
    for (let left = Math.min(MOST_RUNS, (2 * runs) / failed); left > 0; left--) {
      const { results, run } = await runTarget(within, checkout, test, { mode: "alone" }, 1);
      if (results[0] && results[0].signature === failure.signature) return sampleOf(results[0], "alone");
      await run.discard();
    }
  } catch (error) {
    if (!(error instanceof Inconclusive || error instanceof StepOutOfTime)) throw error;
  }
  return null;
}

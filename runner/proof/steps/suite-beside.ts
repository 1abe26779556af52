// A browser test leaves the cores idle while it waits, so a small suite's one run can go beside the last reruns.
import { type Checkout, Inconclusive, type Lab, StepOutOfTime } from "../lab";
import { RERUNS_APART } from "../stopping-rule";
import { forSuite } from "./neighbours";
import { type Outcomes, runFiles } from "./run-files";
import { runTarget, type TargetRuns, widthOf } from "./run-target";

/** In times the suite's cap: it may have to run twice, and the steps after it need time too. */
const TIME_NEEDED = 3;

const allPassed = ({ results, trouble }: TargetRuns): boolean =>
  !trouble && results.every((each) => each?.outcome === "passed");

/** Null unless all went well: a failure may come from the load or a refusal, so only a run by itself can tell. */
async function runSuite(lab: Lab, head: Checkout, useless: AbortSignal): Promise<Outcomes | null> {
  const signal = AbortSignal.any([useless, lab.options.signal ?? useless]);
  lab.progress({ stage: "rerun", message: "Running the other tests beside the last reruns" });
  try {
    const outcomes = await runFiles(forSuite({ ...lab, options: { ...lab.options, signal } }), head, "all", {
      isBeside: true,
    });
    const hasFailed = [...outcomes.byTest.values()].some(({ outcome }) => outcome === "failed");
    return outcomes.exitedWell && outcomes.errors.length === 0 && !outcomes.wasRefused && !hasFailed ? outcomes : null;
  } catch (error) {
    if (useless.aborted || error instanceof Inconclusive || error instanceof StepOutOfTime) return null;
    throw error;
  }
}

/** Makes one test's batches of reruns side by side. The second gives one of its places to the suite. */
export function withSuiteBeside(keep: (suite: Outcomes) => void): typeof runTarget {
  let next: "apart" | "beside" | "plain" = "apart";
  return async (lab, head, test, way, atMost) => {
    const width = widthOf(lab, test, way);
    if (next === "plain") return runTarget(lab, head, test, way, atMost);
    if (next === "apart") {
      // Load can hide a failure, so the batch ends with a run that has the machine nearly to itself.
      const size = width * Math.ceil(RERUNS_APART / width) + 1;
      const runs = await runTarget(lab, head, test, way, Math.min(atMost, size));
      const hasTime = lab.clock.deadline - performance.now() > TIME_NEEDED * lab.caps.suiteMinutes * 60_000;
      next = allPassed(runs) && hasTime ? "beside" : "plain";
      return runs;
    }

    next = "plain";
    // Neither may tidy while the other runs.
    const shared = { ...head, tidy: () => false };
    const reruns = runTarget(lab, shared, test, { ...way, lanes: width - 1 }, atMost);
    const useless = new AbortController();
    const suite = runSuite(lab, shared, useless.signal);
    const judged = reruns.then(allPassed, () => false).then((passed) => passed || useless.abort());
    await Promise.allSettled([judged, suite]);
    const hasLeftovers = head.tidy();
    const [runs, outcomes] = await Promise.all([reruns, suite]);
    if (outcomes && !hasLeftovers) keep(outcomes);
    // A failure always counts. A pass does not if it may have met what the suite left.
    if (!hasLeftovers || !allPassed(runs)) return runs;
    await runs.run.discard();
    return runTarget(lab, head, test, way, atMost);
  };
}

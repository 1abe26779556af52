// What made a test fail may have gone with a part that was split off, so that part must pass as often.
import type { TestProof } from "@/lib/contracts/proof";
import { underCpuLoad } from "../../executors";
import { type Checkout, type Lab, listed, quoteOutput } from "../lab";
import type { Pair } from "./compare";
import { isWhole, type LocatedTest } from "./locate";
import type { Reproduced } from "./reproduce";
import { rerunTest } from "./rerun";
import { type FileResult, type Outcomes, runFiles } from "./run-files";

type Verdict = Pick<TestProof, "status" | "reason">;

interface Split {
  lab: Lab;
  head: Checkout;
  reproduced: Reproduced;
  test: LocatedTest;
  fresh: [key: string, FileResult][];
}

/** Each as the test itself was rerun. In a run of the whole file, a recipe would meet another test, or none. */
async function missOneByOne({ lab, head, reproduced, test, fresh }: Split): Promise<Verdict | null> {
  for (const [, { name, titlePath, path }] of fresh) {
    const part = { ...test, name, titlePath, ...(head.tree.entries.has(path) && { path }) };
    const { status, reason } = (await rerunTest(lab, head, reproduced, part)).proof;
    if (status !== "PASSED") return { status, reason: `The new test ${name} is not proven. ${reason}` };
  }
  return null;
}

/** For tests that may only have been added, of which there can be many. */
async function missTogether({ lab, head, reproduced, test, fresh }: Split): Promise<Verdict | null> {
  const { way, requiredRuns } = reproduced;
  const start = (): Promise<Outcomes> => runFiles(lab, head, [test.path]);
  for (let run = 1; run <= requiredRuns; run++) {
    lab.progress({ stage: "rerun", message: `Rerunning the new tests of ${test.path}: ${run} of ${requiredRuns}` });
    const { byTest, errors } = await (way.mode === "load" ? underCpuLoad(start) : start());
    for (const [key, { name }] of fresh) {
      const result = byTest.get(key);
      if (result?.outcome === "passed") continue;
      const why = quoteOutput(result ? result.summary || "It is skipped." : (errors[0] ?? "It did not run."));
      return { status: "FAILED", reason: `The new test ${name} did not pass rerun ${run}.${why}` };
    }
  }
  return null;
}

/** Reruns the new tests in the file of a test that was or may have been split. Null if no split is known and none runs. */
export async function rerunSplitOff(
  lab: Lab,
  { base, head }: Pair,
  reproduced: Reproduced,
  test: LocatedTest,
  isKnownSplit: boolean,
): Promise<Verdict | null> {
  const { path, variant } = test;
  const known = (await runFiles(lab, base, [path])).byTest;
  const { byTest, errors } = await runFiles(lab, head, [path]);
  const fresh = [...byTest].filter(
    ([key, each]) => !known.has(key) && each.variant === variant && (isKnownSplit || each.outcome !== "skipped"),
  );
  if (fresh.length === 0) {
    const reason = `A test of ${path} was split, but no new test ran there.${quoteOutput(errors[0] ?? "")}`;
    return isKnownSplit ? { status: "FAILED", reason } : null;
  }
  const findMiss = reproduced.way.recipe || (isKnownSplit && !isWhole(test)) ? missOneByOne : missTogether;
  const names = listed(fresh.map(([, { name }]) => name));
  const reason = `The new tests of ${path} passed ${reproduced.requiredRuns} runs on the head: ${names}.`;
  return (await findMiss({ lab, head, reproduced, test, fresh })) ?? { status: "PASSED", reason };
}

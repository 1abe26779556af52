// Reruns a test on the head as it ran on the base. Where runs side by side cannot settle it, both are redone in turn.
import type { Account, Lab } from "../lab";
import { SECOND_RERUNS } from "../stopping-rule";
import type { Pair } from "./compare";
import type { LocatedTest } from "./locate";
import { type Reproduced, reproduceTest } from "./reproduce";
import { type Rerun, rerunTest, unproven } from "./rerun";
import { type runTarget, widthOf } from "./run-target";

export interface Alike extends Partial<Account> {
  /** The base's runs that the head's were set against. */
  reproduced: Reproduced;
  rerun: Rerun;
}

/** Passes in turn say nothing of failures side by side, so the base's runs are redone in turn too. */
export async function rerunInTurn(
  lab: Lab,
  { base, head }: Pair,
  reproduced: Reproduced,
  test: LocatedTest,
  least = 0,
): Promise<Alike> {
  const asked = (each: Reproduced): Reproduced => ({ ...each, requiredRuns: Math.max(each.requiredRuns, least) });
  const first = await rerunTest(lab, head, asked({ ...reproduced, way: { mode: "alone" } }), test);
  if (first.proof.status !== "PASSED") return { reproduced, rerun: first };

  const again = await reproduceTest({ lab, checkout: base, test, ground: {} }, { inTurn: true });
  if (again.status !== "REPRODUCED") {
    const reason = `It failed on the base only when its runs went side by side, as the head's could not. ${again.reason}`;
    return { reproduced, rerun: { ...first, proof: unproven(reproduced, "INCONCLUSIVE", reason) } };
  }
  const isAlike = again.way.mode === "alone" && !again.way.recipe;
  const rerun = await rerunTest(lab, head, asked(again), test, isAlike ? first.proof.reruns : []);
  return { reproduced: again, rerun: { ...rerun, assertions: rerun.assertions ?? first.assertions } };
}

/** Reruns side by side settle it if they all pass, or fail as the base did. Otherwise they are redone in turn. */
export async function rerunSideBySide(
  lab: Lab,
  pair: Pair,
  reproduced: Reproduced,
  test: LocatedTest,
  start: typeof runTarget,
): Promise<Alike> {
  const rerun = await rerunTest(lab, pair.head, reproduced, test, [], start);
  const signature = rerun.miss?.signature;
  if (signature && reproduced.samples.some((sample) => sample.signature === signature)) return { reproduced, rerun };
  if (rerun.proof.status === "PASSED") {
    const width = widthOf(lab, test, reproduced.way);
    const checked = [`${test.name} ran ${width} at a time, as its runs share no file, port or process.`];
    return { reproduced, rerun, checked };
  }

  const again = await rerunInTurn(lab, pair, reproduced, test, rerun.miss ? SECOND_RERUNS : 0);
  if (!rerun.miss || again.rerun.proof.status !== "PASSED") return again;
  const notChecked = [`${test.name} failed on the head when its runs went side by side, so it was proven in turn.`];
  return { ...again, notChecked };
}

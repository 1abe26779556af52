// Where every run's report names all tests of a file, a test's first runs can stand in for the listing of its file.
import { isLoad } from "@/lib/steps";
import { presetOf } from "../../presets";
import type { Checkout, Lab } from "../lab";
import { FAILURES_NEEDED } from "../stopping-rule";
import type { TestTarget } from "../types";
import { candidateFiles, keyOf, type Listing, type LocatedTest, titlesOf } from "./locate";
import { runTarget, type TargetRuns, widthOf } from "./run-target";

/** The runs side by side that were made of a located test, if the target had named it exactly. They may have thrown. */
export type FirstRuns = (test: LocatedTest) => Promise<TargetRuns> | undefined;

export async function runAsNamed(
  lab: Lab,
  base: Checkout,
  target: TestTarget,
  listings: Map<string, Listing>,
): Promise<FirstRuns | null> {
  const preset = presetOf(lab.options.framework);
  if (!preset.everyRunLists || isLoad(target) || lab.options.recipe !== undefined || lab.caps.runs < FAILURES_NEEDED)
    return null;
  const [path, ...others] = candidateFiles(base.tree, lab.workingDirectory, target);
  if (!path || others.length > 0 || listings.has(path)) return null;
  const canRepeat = preset.canRepeat?.("", base.tree) ?? false;
  const name = { path, titlePath: [...titlesOf(target)], variant: "", id: "", name: "" };
  const guess = { ...name, canRepeat, signature: undefined, hints: undefined };
  const way = { mode: "alone", sideBySide: true } as const;
  if (widthOf(lab, guess, way) === 1) return null;

  const runs = runTarget(lab, base, guess, way, FAILURES_NEEDED);
  // If anything is amiss, the file is listed after all, which says what.
  const made = await runs.catch(() => null);
  if (made && !made.trouble && made.run.results.length > 0)
    listings.set(path, { canRepeat, results: made.run.results, errors: [] });
  return (test) => (keyOf(test) === keyOf(guess) ? runs : undefined);
}

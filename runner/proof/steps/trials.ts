import { createHash } from "node:crypto";
import { STEP_FILE } from "@/lib/steps";
import { changedPaths, mixTrees, readTree, type Tree } from "../../git/tree";
import { testSideOf } from "../../guard";
import type { Verdict } from "../bisection";
import { type Source, withCheckout } from "../checkout";
import { type Checkout, couldNotRun, type Lab, short } from "../lab";
import { runsToClear } from "../stopping-rule";
import type { LocatedTest } from "./locate";
import type { Reproduced } from "./reproduce";
import { runTarget } from "./run-target";

export interface Trial {
  verdict: Verdict;
  /** How it failed, or failed to load. Not masked. */
  output?: string;
  /** Why it could not run, as the end of a sentence. */
  obstacle?: string;
}

/** Runs one test on the product of one commit with the test side of another, as the reproduction ran it. */
export interface Trials {
  sourceOf(product: string, tests: string): Promise<Source>;
  /** The same files are never tried twice. */
  run(lab: Lab, product: string, tests: string): Promise<Trial>;
  /** How many needed a checkout. */
  count(): number;
}

function fingerprint({ entries }: Tree): string {
  const lines = [...entries].map(([path, { id, kind }]) => `${id} ${kind} ${path}`);
  return createHash("sha256").update(lines.sort().join("\0")).digest("hex");
}

async function runSeries(lab: Lab, checkout: Checkout, reproduced: Reproduced, test: LocatedTest): Promise<Trial> {
  const signatures = new Set(reproduced.samples.flatMap(({ signature }) => signature ?? []));
  for (let left = runsToClear(reproduced.before); left > 0;) {
    const { results, trouble, run } = await runTarget(lab, checkout, test, reproduced.way, Math.min(left, 5));
    await run.discard();
    for (const result of results) {
      if (!result && trouble) return { verdict: "unknown", output: trouble, obstacle: "the test does not load there" };
      if (!result) return { verdict: "unknown", obstacle: "the test is not there" };
      if (result.outcome === "skipped") return { verdict: "unknown", obstacle: "the test is skipped there" };
      if (result.outcome === "failed")
        return { verdict: signatures.has(result.signature ?? "") ? "failed" : "other", output: result.output };
    }
    left -= results.length;
  }
  return { verdict: "passed" };
}

/** Runs side by side settle it if they pass, or fail as the base did. */
async function runAt(lab: Lab, checkout: Checkout, reproduced: Reproduced, test: LocatedTest): Promise<Trial> {
  if (!reproduced.way.sideBySide) return runSeries(lab, checkout, reproduced, test);
  const first = await runSeries(lab, checkout, reproduced, test).catch((error: unknown) => {
    if (!couldNotRun(error)) throw error;
  });
  if (first?.verdict === "passed" || first?.verdict === "failed") return first;
  return runSeries(lab, checkout, { ...reproduced, way: { mode: "alone" } }, test);
}

export function openTrials({ options, ...lab }: Lab, base: Tree, reproduced: Reproduced, test: LocatedTest): Trials {
  const { repository, framework } = options;
  const treeOf = async (commit: string): Promise<Tree> => (commit === lab.base ? base : readTree(repository, commit));
  const known = new Map<string, Trial>([
    [fingerprint(base), { verdict: "failed", output: reproduced.samples[0]?.output }],
  ]);

  async function sourceOf(product: string, tests: string): Promise<Source> {
    const tree = await treeOf(product);
    if (tests === product) return { repository, commit: product, tree };
    const other = await treeOf(tests);
    const changed = changedPaths(tree, other);
    const sides = await Promise.all(
      [tree, other].map((each) => {
        each.preload(changed.filter((path) => /\.[cm]?[jt]sx?$/.test(path)));
        return testSideOf({ base: each, framework, workingDirectory: lab.workingDirectory });
      }),
    );
    const paths = changed.filter((path) => path === test.path || sides.some((isTestSide) => isTestSide(path)));
    return { repository, commit: product, overlay: { commit: tests, paths }, tree: mixTrees(tree, other, paths) };
  }

  async function run(within: Lab, product: string, tests: string): Promise<Trial> {
    const source = await sourceOf(product, tests);
    if (test.path !== STEP_FILE && !source.tree.entries.has(test.path))
      return { verdict: "unknown", obstacle: "the test is not there" };
    const key = fingerprint(source.tree);
    const trial =
      known.get(key) ??
      (await withCheckout(within, "earlier commit", source, (checkout) =>
        runAt(within, checkout, reproduced, test),
      ).catch((error: unknown): Trial => {
        if (!couldNotRun(error)) throw error;
        return { verdict: "unknown", obstacle: "the project cannot be set up or run there" };
      }));
    known.set(key, trial);
    const whose = source.overlay?.paths.length ? `, with the tests of ${short(tests)}` : "";
    const outcome = trial.obstacle ?? (trial.verdict === "passed" ? "the test passes" : "the test fails");
    within.progress({ stage: "culprit", message: `${short(product)}${whose}: ${outcome}` });
    return trial;
  }

  return { sourceOf, run, count: () => known.size - 1 };
}

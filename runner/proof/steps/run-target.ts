import { randomInt } from "node:crypto";
import { availableParallelism } from "node:os";
import { posix } from "node:path";
import type { RunMode } from "@/lib/contracts/proof";
import { STEP_FILE } from "@/lib/steps";
import { underCpuLoad } from "../../executors";
import { type Disturbance, planEnv, presetOf, shellWord, type TestRequest } from "../../presets";
import { failureOutput } from "../failure-text";
import { type Checkout, Inconclusive, type Lab, quoteOutput } from "../lab";
import { draw, type Recipe } from "../recipes/recipe";
import type { RunSample } from "../types";
import { isWhole, keyOf, type LocatedTest } from "./locate";
import { checkFor, runLoad, runStep } from "./run-step";
import { filesInside, fromFolder, type Result, runTests, summarize, type TestRun, wasRefused } from "./run-tests";

const MOST_AT_ONCE = 4;
const NOT_SIDE_BY_SIDE = "Its runs cannot go side by side.";
const PORT_IN_USE = /is already used, make sure that nothing is running/;

/** How a test is run. */
export interface Way {
  mode: RunMode;
  recipe?: Recipe;
  /** Default: a fresh one for each run. */
  seed?: number;
  /** The hooks note what the project's code does. */
  noting?: boolean;
  /** How many runs may share the checkout at one time. Default: 1, or side by side as many as the cores allow. */
  lanes?: number;
  /** Undisturbed runs use the machine's cores. If they would meet, they cannot run. */
  sideBySide?: boolean;
}

/** Nobody can know a seed beforehand, so no patch can be fitted to one. */
export const freshSeed = (): number => randomInt(1, 1_000_000);

export interface TargetRuns {
  /** Of each run. */
  seeds: number[];
  /** One for each run; null where the report does not hold the test. */
  results: (Result | null)[];
  /** The fewest assertions that any of the runs made; null if the framework cannot tell. */
  assertions: number | null;
  /** What went wrong outside any test. */
  trouble: string | null;
  run: Pick<TestRun, "results" | "notes" | "discard">;
}

/** Of several tests that share a name, the worst speaks for all. */
export function worstOf<T extends Result>(results: readonly T[]): T | null {
  const withOutcome = (outcome: Result["outcome"]): T | undefined => results.find((each) => each.outcome === outcome);
  return withOutcome("failed") ?? withOutcome("skipped") ?? results[0] ?? null;
}

export const fewest = (counts: readonly number[]): number | null => (counts.length > 0 ? Math.min(...counts) : null);

type Repeats = Pick<TestRequest, "repeat" | "sideBySide">;
const ONCE: Repeats = { repeat: 1 };

function disturbanceOf(test: LocatedTest, recipe: Recipe, seed: number): Disturbance {
  const drawn = draw(recipe, seed);
  return drawn.shuffle?.only ? { ...drawn, shuffle: { only: [test.titlePath, ...drawn.shuffle.only] } } : drawn;
}

function requestOf(
  lab: Lab,
  { tree }: Checkout,
  test: LocatedTest,
  way: Way & { seed: number },
  repeats: Repeats,
): TestRequest {
  const disturbance = way.recipe && disturbanceOf(test, way.recipe, way.seed);
  const isThere = (file: string): boolean => tree.entries.has(posix.join(lab.workingDirectory, file));
  if (disturbance?.others) disturbance.others.files = disturbance.others.files.filter(isThere);
  return {
    kind: "test",
    file: fromFolder(lab, test.path),
    test,
    alone: way.mode !== "file" && !isWhole(test),
    ...repeats,
    disturbance,
  };
}

/** The plan's variables as shell words. Lists keep what the shell has in them, and the root is where the line is run. */
function exportsOf(disturbance: Disturbance): string {
  const ROOT = "\0";
  const variables = Object.entries(planEnv({ ...disturbance, root: ROOT }, {})).map(([name, value]) => {
    const word = value.split(JSON.stringify(ROOT).slice(1, -1)).map(shellWord).join('"$(pwd -P)"');
    return name === "NODE_OPTIONS" ? `${name}="$NODE_OPTIONS "${word}` : `${name}=${word}`;
  });
  return `export ${variables.join(" ")}`;
}

/** One run of the test, as a shell line for the repository's root. */
export function commandOf(lab: Lab, checkout: Checkout, test: LocatedTest, way: Way): string {
  const { framework, command = "", services = [] } = lab.options;
  const inFolder = (line: string, folder = lab.workingDirectory): string =>
    folder ? `cd ${shellWord(`./${folder}`)} && ${line}` : line;
  if (test.path === STEP_FILE) return inFolder(checkFor(lab, test.titlePath[0]).command, lab.options.checkFolder);
  const request = requestOf(lab, checkout, test, { seed: 1, ...way }, ONCE);
  const run = presetOf(framework).commandLine(request, command, checkout.folder);
  const line = inFolder(services.length > 0 ? `with-services sh -c ${shellWord(run)}` : run);
  return request.disturbance ? `(${exportsOf(request.disturbance)} && ${line})` : line;
}

export function sampleOf(result: Result, mode: RunMode): RunSample {
  const { duration, error, stack, output, signature, attachments } = result;
  const outcome = result.outcome === "passed" ? "passed" : "failed";
  return { outcome, mode, duration, error, stack, output, signature, attachments };
}

/** A failing exit that nothing in the report explains. */
export function crashOf(lab: Lab, run: TestRun): string | null {
  const { explainsExit } = presetOf(lab.options.framework).report;
  const unexplained = explainsExit && run.exitCode !== 0 && !run.results.some((each) => each.outcome === "failed");
  return unexplained ? `The framework exited with ${run.exitCode}, as it does after an unhandled error.` : null;
}

async function runProcess(
  lab: Lab,
  checkout: Checkout,
  test: LocatedTest,
  way: Way,
  repeats: Repeats,
): Promise<TargetRuns> {
  const { repeat } = repeats;
  const seed = way.seed ?? freshSeed();
  const request = requestOf(lab, checkout, test, { ...way, seed }, repeats);
  const start = (): Promise<TestRun> => runTests(lab, checkout, request, { noting: way.noting, tidy: false });
  const run = await (way.mode === "load" ? underCpuLoad(start) : start());

  // Runners share the machine's ports, and that says nothing about the patch.
  const busy =
    run.results.every(({ outcome }) => outcome === "skipped") && run.errors.find((error) => PORT_IN_USE.test(error));
  if (busy) throw new Inconclusive(`The tests' web server could not start.${quoteOutput(summarize(busy))}`);

  const isOwn = (result: Result): boolean => (result.path ?? test.path) === test.path && keyOf(result) === keyOf(test);
  const own = run.results.filter(isOwn);
  const details = run.details.filter(({ titlePath }) => keyOf({ ...test, titlePath }) === keyOf(test));
  const passed = own.find((result) => result.outcome === "passed");
  if (passed) passed.attachments = filesInside(checkout, details.find((each) => each.attachments)?.attachments ?? []);
  const diff = details.find((each) => each.diff)?.diff;
  for (const result of own.filter(({ outcome }) => outcome === "failed"))
    result.output = failureOutput({ ...result, diff }, checkout);
  const results = presetOf(lab.options.framework).report.onePerRun
    ? run.byReport.map((each) => worstOf(each.filter(isOwn)))
    : repeat === 1
      ? [worstOf(own)]
      : Array.from({ length: repeat }, (_, index) => own[index] ?? null);
  return {
    seeds: results.map(() => seed),
    results,
    assertions: fewest(details.flatMap(({ count }) => count ?? [])),
    trouble: run.errors[0] ?? crashOf(lab, run),
    run,
  };
}

/** Waits for all of them, so that none is left running when one cannot run. */
async function together(runs: readonly Promise<TargetRuns>[]): Promise<TargetRuns> {
  const all = (await Promise.allSettled(runs)).map((each) => {
    if (each.status === "rejected") throw each.reason;
    return each.value;
  });
  return {
    seeds: all.flatMap(({ seeds }) => seeds),
    results: all.flatMap(({ results }) => results),
    assertions: fewest(all.flatMap(({ assertions }) => assertions ?? [])),
    trouble: all.find(({ trouble }) => trouble)?.trouble ?? null,
    run: {
      results: all.flatMap(({ run }) => run.results),
      notes: all.flatMap(({ run }) => run.notes),
      discard: async () => void (await Promise.all(all.map(({ run }) => run.discard()))),
    },
  };
}

/** How many runs go on at one time. */
export function widthOf({ options }: Lab, test: LocatedTest, { mode, recipe, sideBySide }: Way): number {
  if (!sideBySide || mode !== "alone" || recipe || isWhole(test) || options.services?.length) return 1;
  const how = presetOf(options.framework).sideBySide;
  const cores = availableParallelism();
  // A worker spends much of its time waiting for its browser.
  if (how === "workers") return test.canRepeat && cores > 1 ? Math.min(MOST_AT_ONCE, cores + 1) : 1;
  // A user's own command may do more than start the framework.
  return how && !options.command ? Math.min(MOST_AT_ONCE, cores) : 1;
}

async function runSideBySide(
  lab: Lab,
  checkout: Checkout,
  test: LocatedTest,
  way: Way,
  atMost: number,
): Promise<TargetRuns> {
  const width = widthOf(lab, test, way);
  // Another commit's runs may have shown that the test cannot be repeated. Runs in turn must not pass for these.
  if (width === 1) throw new Inconclusive(NOT_SIDE_BY_SIDE);
  const sideBySide = way.lanes ?? width;
  const processes = presetOf(lab.options.framework).sideBySide === "workers" ? 1 : Math.min(sideBySide, atMost);
  const started = Array.from({ length: processes }, (_, index) => {
    const repeat = test.canRepeat ? Math.floor((atMost + index) / processes) : 1;
    return runProcess(lab, checkout, test, way, { repeat, sideBySide });
  });
  const runs = await together(started).catch((error: unknown) => {
    checkout.tidy();
    throw error;
  });
  if (!checkout.tidy() && !wasRefused(runs.run)) return runs;
  await runs.run.discard();
  throw new Inconclusive(NOT_SIDE_BY_SIDE);
}

/** Runs one test up to `atMost` times, in the same way on the base and on the head. */
export async function runTarget(
  lab: Lab,
  checkout: Checkout,
  test: LocatedTest,
  way: Way,
  atMost: number,
): Promise<TargetRuns> {
  checkout.tidy();
  if (isWhole(test)) {
    const isCheck = test.path === STEP_FILE;
    const results = [await (isCheck ? runStep(lab, checkout, test.titlePath[0]) : runLoad(lab, checkout, test.path))];
    return {
      results,
      seeds: [],
      assertions: null,
      trouble: null,
      run: { results, notes: [], discard: () => Promise.resolve() },
    };
  }
  if (way.sideBySide) return runSideBySide(lab, checkout, test, way, atMost);
  // Under a recipe, each run needs a seed of its own.
  if (test.canRepeat && !way.recipe && !lab.options.services?.length && atMost > 1) {
    const repeated = await runProcess(lab, checkout, test, way, { repeat: atMost });
    if (!checkout.tidy()) return repeated;
    // One repeat may have met what another left.
    test.canRepeat = false;
    await repeated.run.discard();
  }
  const lanes = Math.min(way.lanes ?? 1, atMost);
  return together(Array.from({ length: lanes }, () => runProcess(lab, checkout, test, way, ONCE)));
}

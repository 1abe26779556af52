import { join } from "node:path";
import type { Finding, Neighbours } from "@/lib/contracts/proof";
import { plural } from "@/lib/format";
import { FRAMEWORKS } from "@/lib/frameworks";
import { changedPaths } from "../../git/tree";
import { isTestFile } from "../../guard";
import { presetOf } from "../../presets";
import type { Source } from "../checkout";
import { type Account, type Checkout, type Lab, listed, StepOutOfTime, withinMs } from "../lab";
import {
  folderOf,
  foldersUpFrom,
  frameworksIn,
  isWithin,
  languageOf,
  type ReachedPackage,
  reachOf,
  readReferences,
} from "../reach";
import { type Batch, compareBatch, type Pair, type Target } from "./compare";
import { forOtherFiles, type Outcomes, takesOneFile } from "./run-files";

/** Batches start small and grow, so that the nearest tests have run when the time is up. */
const FIRST_BATCH = 10;
const LARGEST_BATCH = 80;
/** Named like a test, but nothing is missing if it holds none. */
const HELPER = /(^|\/)test[-_](utils?|helpers?|setup)\.\w+$/;

/** What the batches have shown so far. */
interface Tally {
  ran: Set<string>;
  failingBefore: Set<string>;
  /** Files that gave a result, and files that were given to a framework. */
  heard: Set<string>;
  tried: Set<string>;
  broken: Neighbours["broken"];
  findings: Finding[];
}

/** The ways to run a package's tests, likeliest first. Each gets the files that those before it did not run. */
function labsFor(lab: Lab, head: Checkout, { folder, files }: ReachedPackage, targets: readonly Target[]): Lab[] {
  const own = forOtherFiles(lab, targets[0]?.path ?? "");
  const found = foldersUpFrom(folder).flatMap((workingDirectory) =>
    frameworksIn(head.tree, workingDirectory).flatMap((framework): Lab[] => {
      const isOwnFramework = framework === lab.options.framework;
      if (isOwnFramework && workingDirectory === lab.workingDirectory) return [own];
      // A browser suite that nobody asked for may need servers, or act on real ones.
      if (!isOwnFramework && FRAMEWORKS[framework].needsBrowser) return [];
      return [{ ...lab, workingDirectory, options: { ...lab.options, framework, command: undefined } }];
    }),
  );
  const holdsTarget = targets.some(({ path }) => files.includes(path));
  return [...new Set(holdsTarget ? [own, ...found] : [...found, own])];
}

/** Those of the files that a lab's framework may be given. */
function filesFor(lab: Lab, files: readonly string[], targets: readonly Target[]): string[] {
  const inside = files.filter((path) => isWithin(lab.workingDirectory, path));
  const { needsFiles, testFiles } = presetOf(lab.options.framework);
  if (!needsFiles) return inside.filter((path) => testFiles?.test(path) ?? languageOf(path) === ".js");
  // Where the proven test's file is not named as a test, neither are those beside it.
  const isLike = (path: string, target: string): boolean =>
    languageOf(path) === languageOf(target) &&
    (isTestFile(path) || (!isTestFile(target) && folderOf(path) === folderOf(target)));
  return inside.filter((path) => targets.some((target) => isLike(path, target.path)));
}

function batchesOf(lab: Lab, { tree }: Checkout, files: string[]): Omit<Batch, "nearest">[] {
  const { framework, command } = lab.options;
  if (takesOneFile(lab)) return files.map((path) => ({ files: [path], whole: false }));
  // Such a command runs the same tests whatever it is given.
  if (presetOf(framework).needsFiles) return [{ files, whole: false }];
  const batches: string[][] = [];
  for (let at = 0, size = FIRST_BATCH; at < files.length; at += size, size = Math.min(2 * size, LARGEST_BATCH)) {
    batches.push(files.slice(at, at + size));
  }
  // Left to itself, a framework also finds tests with names of the project's own choosing.
  const others = (path: string): boolean =>
    isWithin(lab.workingDirectory, path) && isTestFile(path) && !files.includes(path);
  const whole = !command && batches.length === 1 && ![...tree.entries.keys()].some(others);
  return batches.map((batch) => ({ files: batch, whole }));
}

async function runPackages(
  lab: Lab,
  pair: Pair,
  packages: ReachedPackage[],
  targets: readonly Target[],
  tally: Tally,
  wholeSuite?: Outcomes,
): Promise<void> {
  for (const each of packages) {
    for (const [turn, runner] of labsFor(lab, pair.head, each, targets).entries()) {
      const files = filesFor(runner, each.files, targets).filter((path) => !tally.heard.has(path));
      if (turn === 0 ? files.length === 0 : !files.some(isTestFile)) continue;
      const inFolder = (checkout: Checkout): Checkout => ({
        ...checkout,
        folder: join(checkout.root, runner.workingDirectory),
      });
      for (const batch of batchesOf(runner, pair.head, files)) {
        const where = each.folder ? ` in ${each.folder}` : "";
        lab.progress({ stage: "neighbours", message: `Running the other tests${where}: ${listed(batch.files, 1)}` });
        const nearest = tally.tried.size < FIRST_BATCH;
        const sides = { base: inFolder(pair.base), head: inFolder(pair.head) };
        const { results, failingBefore, broken, findings } = await compareBatch(
          runner,
          sides,
          { ...batch, nearest, ran: runner === lab && batch.whole ? wholeSuite : undefined },
          targets,
        );
        for (const path of batch.files) tally.tried.add(path);
        for (const { path, name, outcome } of results) {
          tally.heard.add(path);
          if (outcome !== "skipped" && !targets.some((target) => target.name === name)) tally.ran.add(name);
        }
        for (const name of failingBefore) tally.failingBefore.add(name);
        tally.findings.push(...findings);
        tally.broken.push(...broken);
        if (broken.length > 0) return;
      }
    }
  }
}

function accountOf(packages: readonly ReachedPackage[], tally: Tally, stopped: string | null): Account {
  const silent = packages
    .flatMap(({ files }) => files)
    .filter((path) => isTestFile(path) && !HELPER.test(path) && !tally.heard.has(path));
  const untried = silent.filter((path) => stopped && !tally.tried.has(path));
  const say = (names: readonly string[], thing: string, end: string): string[] =>
    names.length > 0 ? [`${plural(names.length, thing)} ${end}: ${listed(names)}.`] : [];
  const folders = packages
    .filter(({ files }) => files.some((path) => tally.heard.has(path)))
    .map(({ folder }) => folder || "the root");
  const where = packages.some(({ folder }) => folder) && folders.length > 0 ? `, in ${listed(folders, 8)}` : "";
  const { ran, broken } = tally;
  const outcome = `The patch breaks ${broken.length || "none"} of them.`;
  return {
    checked: ran.size > 0 ? [`${plural(ran.size, "other test")} ran on the head${where}. ${outcome}`] : [],
    notChecked: [
      ...say(untried, "test file", `did not run, as ${stopped}`),
      ...say(
        silent.filter((path) => !untried.includes(path)),
        "test file",
        "could not be run, or gave no result",
      ),
      ...say([...tally.failingBefore], "test", "failed on the head but did not pass steadily on the base either"),
      ...(ran.size === 0 && silent.length === 0 ? ["No other test was found to run."] : []),
    ],
  };
}

export const forSuite = (lab: Lab): Lab => ({ ...withinMs(lab, lab.caps.suiteMinutes * 60_000), isUntraced: true });

async function packagesOf(pair: Pair, source: Source, targets: readonly Target[]): Promise<ReachedPackage[]> {
  return reachOf({
    tree: pair.head.tree,
    changed: changedPaths(pair.base.tree, pair.head.tree),
    targets: targets.map(({ path }) => path),
    references: await readReferences(source.repository, source.commit),
  });
}

/** Whether the other tests would begin with one run of the lab's whole suite, as they do where that is small. */
export async function startsWithWholeSuite(lab: Lab, pair: Pair, source: Source, target: Target): Promise<boolean> {
  const [nearest] = await packagesOf(pair, source, [target]);
  if (!nearest || labsFor(lab, pair.head, nearest, [target])[0] !== lab) return false;
  return batchesOf(lab, pair.head, filesFor(lab, nearest.files, [target]))[0]?.whole ?? false;
}

/** Runs the whole suite of each package that the change can reach, nearest first, until a test proves broken. */
export async function checkNeighbours(
  lab: Lab,
  pair: Pair,
  source: Source,
  targets: readonly Target[],
  wholeSuite?: Outcomes,
): Promise<Account & { neighbours: Neighbours; findings: Finding[] }> {
  const packages = await packagesOf(pair, source, targets);
  const tally: Tally = {
    ran: new Set(),
    failingBefore: new Set(),
    heard: new Set(),
    tried: new Set(),
    broken: [],
    findings: [],
  };
  let stopped: string | null;
  try {
    await runPackages(forSuite(lab), pair, packages, targets, tally, wholeSuite);
    stopped = tally.broken.length > 0 ? "the patch had already broken a test" : null;
  } catch (error) {
    if (!(error instanceof StepOutOfTime)) throw error;
    stopped = `the ${plural(lab.caps.suiteMinutes, "minute")} for other tests ran out`;
  }
  const neighbours = { checked: tally.ran.size, broken: tally.broken };
  return { neighbours, findings: tally.findings, ...accountOf(packages, tally, stopped) };
}

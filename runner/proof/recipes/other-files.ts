// Which other test files a recipe runs before a test, or beside it.
import { posix } from "node:path";
import { changedPaths, readTree } from "../../git/tree";
import { isTestFile } from "../../guard";
import { presetOf } from "../../presets";
import type { Checkout, Lab } from "../lab";
import { isWithin, languageOf } from "../reach";
import { candidateFiles, type LocatedTest } from "../steps/locate";
import { fromFolder, identified } from "../steps/run-tests";

/** In one run. */
export const MOST_FILES = 12;

function runnable(lab: Lab, { tree }: Checkout, test: LocatedTest, paths: Iterable<string>): string[] {
  const { testFiles } = presetOf(lab.options.framework);
  return [...new Set(paths)]
    .filter((path) => path !== test.path && tree.entries.has(path) && isWithin(lab.workingDirectory, path))
    .filter((path) => languageOf(path) === languageOf(test.path) && (testFiles?.test(path) ?? isTestFile(path)))
    .map((path) => fromFolder(lab, path));
}

/** The likeliest file runs last in its group, where no other can clean up after it. */
export const inGroups = (files: readonly string[]): string[][] =>
  Array.from({ length: Math.ceil(files.length / MOST_FILES) }, (_, group) =>
    files.slice(group * MOST_FILES, (group + 1) * MOST_FILES).reverse(),
  );

/** Those that ran just before it in CI, the latest first, and then the nearest. */
export async function likelyFiles(lab: Lab, checkout: Checkout, test: LocatedTest): Promise<string[]> {
  const [{ tree }, folder] = [checkout, lab.workingDirectory];
  const inCi = ((await test.hints)?.ranAfter ?? []).flatMap((each) =>
    candidateFiles(tree, folder, identified(each, lab.options, tree, folder)),
  );
  const distance = (file: string): number =>
    posix.relative(posix.dirname(`/${test.path}`), posix.join("/", folder, file)).split("/").length;
  const nearest = runnable(lab, checkout, test, tree.entries.keys()).sort((a, b) => distance(a) - distance(b));
  return [...new Set([runnable(lab, checkout, test, inCi), nearest].flatMap((files) => files.slice(0, MOST_FILES)))];
}

/** Those that the patch adds or changes. */
export async function editedFiles(lab: Lab, head: Checkout, test: LocatedTest): Promise<string[]> {
  return runnable(lab, head, test, changedPaths(await readTree(lab.options.repository, lab.base), head.tree));
}

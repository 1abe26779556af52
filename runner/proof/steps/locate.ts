import { posix } from "node:path";
import { NAME_SEPARATOR } from "@/lib/contracts/results";
import { isLoad, isStep, LOAD_TITLE, STEP_FILE } from "@/lib/steps";
import { clip } from "@/lib/text";
import { createMasker, MASK } from "@/readers/masking";
import type { Tree } from "../../git/tree";
import { isTestFile } from "../../guard";
import type { TestName } from "../../presets";
import { type Checkout, Inconclusive, type Lab, quoteOutput } from "../lab";
import type { TestTarget } from "../types";
import { checkFor } from "./run-step";
import { fromFolder, runTests, type TestRun } from "./run-tests";

const mask = createMasker({}).text;
const withoutExtension = (path: string): string => path.replace(/\.\w+$/, "");

/** The files, from the repository's root, that a report's name for a file or class may mean; the best kind only. */
export function candidateFiles(tree: Tree, workingDirectory: string, target: TestTarget): string[] {
  if (isStep(target)) return [];
  const named = posix.normalize(target.file.replaceAll("\\", "/"));
  const exact = [posix.join(workingDirectory, named), named].find((path) => tree.entries.has(path));
  const paths = [...tree.entries.keys()].filter((path) => !workingDirectory || path.startsWith(`${workingDirectory}/`));
  const asClass = `/${target.file.replace(/\$.*/, "").replaceAll(".", "/")}`;
  const ways = [
    () => (exact && isTestFile(exact) ? [exact] : []),
    () => paths.filter((path) => path === exact || `/${path}`.endsWith(`/${named}`)),
    // A path on the CI machine: the longest match keeps most of it.
    () =>
      paths
        .filter((path) => named.endsWith(`/${path}`))
        .sort((a, b) => b.length - a.length)
        .slice(0, 1),
    // A class is named after its file (Java), or follows its file's name (pytest).
    () =>
      paths.filter((path) =>
        [asClass, posix.dirname(asClass)].some((stem) => stem !== "/" && `/${withoutExtension(path)}`.endsWith(stem)),
      ),
    () => {
      if (/\.[cm]?[jt]sx?$/.test(named)) return [];
      const tests = paths.filter(isTestFile);
      tests.sort((a, b) => Number(b.includes(named)) - Number(a.includes(named)));
      tree.preload(tests);
      const words = flatten([target.titlePath?.at(-1) ?? target.title]).split(" ");
      return tests.filter((path) => words.every((word) => tree.read(path).includes(word)));
    },
  ];
  for (const way of ways) {
    const found = way();
    if (found.length > 0) return found;
  }
  return [];
}

export const titlesOf = ({ title, titlePath }: Pick<TestTarget, "title" | "titlePath">): readonly string[] =>
  titlePath?.length ? titlePath : title.split(/ [›>] /);

/** Reports join titles with " › ", " > " or a space. */
const flatten = (titles: readonly string[]): string =>
  titles
    .join(" ")
    .replace(/ [›>] /g, " ")
    .replace(/\s+/g, " ")
    .trim();

export const keyOf = (test: TestName): string => JSON.stringify([test.titlePath, test.variant]);

export function nameOf(file: string, test: TestName): string {
  return [file, ...test.titlePath].join(NAME_SEPARATOR) + (test.variant ? ` [${test.variant}]` : "");
}

/** The tests that a title means: a whole path wins over the end of one. More than one title path is ambiguous. */
export function matchTitle<T extends TestName>(tests: readonly T[], target: TestTarget): T[] {
  const given = titlesOf(target);
  // JUnit puts the file, suite or class in front, and often repeats them in the name.
  const mayLeadWithSuite = target.titlePath?.length ? given.length : Number(/\.\w+$/.test(given[0] ?? "")) + 1;
  const spellings = given.slice(0, mayLeadWithSuite).map((_, from) => flatten(given.slice(from)));
  const ways = [
    (test: T) => JSON.stringify(test.titlePath) === JSON.stringify(target.titlePath ?? [target.title]),
    ...spellings.flatMap((wanted) => [
      (test: T) => flatten(test.titlePath) === wanted,
      (test: T) => test.titlePath.some((_, from) => flatten(test.titlePath.slice(from)) === wanted),
    ]),
    // A secret in a title was masked before it was stored.
    (test: T) => spellings.some((wanted) => wanted.includes(MASK) && wanted === flatten(test.titlePath.map(mask))),
  ];
  const found = ways.map((way) => tests.filter(way)).find((matches) => matches.length > 0) ?? [];
  const hasVariants = found.some((test) => test.variant);
  const wanted = found.filter((test) => !target.variant || !hasVariants || test.variant === target.variant);
  return [...new Map(wanted.map((test) => [keyOf(test), test])).values()];
}

const MAX_CANDIDATES = 8;

/** One test as the framework itself names it. */
export interface LocatedTest extends TestName {
  id: string;
  name: string;
  /** From the repository's root. */
  path: string;
  signature: string | undefined;
  hints: TestTarget["hints"];
  canRepeat: boolean;
}

/** A step, or a file's loading: it is run whole, and has no order, seed or neighbours to vary. */
export const isWhole = ({ path, titlePath }: LocatedTest): boolean => path === STEP_FILE || titlePath[0] === LOAD_TITLE;

const quoted = (names: readonly string[]): string =>
  [...new Set(names)]
    .slice(0, 10)
    .map((name) => `\n  ${name}`)
    .join("");

export type Listing = Pick<TestRun, "results" | "errors" | "canRepeat">;

/** Asks the framework which test a target means. With no variant given, each of the test's variants is one. */
export async function locate(
  lab: Lab,
  base: Checkout,
  target: TestTarget,
  listings: Map<string, Listing>,
): Promise<LocatedTest[]> {
  if (isStep(target)) {
    const test = { titlePath: [checkFor(lab, target.title).name], variant: "", path: STEP_FILE };
    const name = nameOf(STEP_FILE, test);
    return [{ ...test, id: target.id ?? name, name, signature: undefined, hints: undefined, canRepeat: false }];
  }
  const files = candidateFiles(base.tree, lab.workingDirectory, target);
  if (files.length === 0) throw new Inconclusive(`The base has no file for ${target.file}. Is it committed?`);
  if (files.length > MAX_CANDIDATES) throw new Inconclusive(`${target.file} fits several files:${quoted(files)}`);
  if (isLoad(target)) {
    const test = { titlePath: [LOAD_TITLE], variant: "", path: files[0] ?? "" };
    const name = nameOf(test.path, test);
    return [{ ...test, id: target.id ?? name, name, signature: target.signature, hints: undefined, canRepeat: false }];
  }

  const listed: Omit<LocatedTest, "id" | "name" | "signature" | "hints">[] = [];
  const errors: string[] = [];
  for (const path of files) {
    const listing = listings.get(path) ?? (await runTests(lab, base, { kind: "list", files: [fromFolder(lab, path)] }));
    listings.set(path, listing);
    const { canRepeat } = listing;
    const own = listing.results.filter((result) => result.path === path || result.path === null);
    listed.push(...own.map(({ titlePath, variant }) => ({ titlePath, variant, path, canRepeat })));
    errors.push(...listing.errors);
  }

  const matches = files.flatMap((path) =>
    matchTitle(
      listed.filter((test) => test.path === path),
      target,
    ),
  );
  const names = (tests: typeof listed): string[] =>
    tests.map((test) => [test.path, ...test.titlePath].join(NAME_SEPARATOR));
  if (matches.length === 0) {
    if (errors[0])
      throw new Inconclusive(
        `${target.file} does not load on the base.${quoteOutput(clip(errors[0], 1000, { mark: "" }))}`,
      );
    const variant = target.variant ? ` in ${target.variant}` : "";
    const others = listed.length > 0 ? ` It holds:${quoted(names(listed))}` : " The framework finds no test in it.";
    throw new Inconclusive(`${target.file} has no test "${target.title}"${variant} on the base.${others}`);
  }
  if (new Set(names(matches)).size > 1) {
    throw new Inconclusive(`"${target.title}" fits several tests. Give its whole path:${quoted(names(matches))}`);
  }
  return matches.map((test) => {
    const name = nameOf(test.path, test);
    return { ...test, id: target.id ?? name, name, signature: target.signature, hints: target.hints };
  });
}

import { presetOf } from "../../presets";
import { type Checkout, couldNotRun, type Lab } from "../lab";
import { candidateFiles, keyOf, nameOf } from "./locate";
import { crashOf, worstOf } from "./run-target";
import { fromFolder, type Result, runTests, wasRefused } from "./run-tests";

export type FileResult = Result & { path: string; name: string };

export interface Outcomes {
  byTest: Map<string, FileResult>;
  /** Files that did not load, and runs that wrote no report. */
  errors: string[];
  /** A failing exit that no test or error explains. */
  crash: string | null;
  exitedWell: boolean;
  /** It made a call that could reach the runs beside it. */
  wasRefused?: boolean;
}

/** A lab whose command can run other files than `testFile`, if any can. */
export function forOtherFiles(lab: Lab, testFile: string): Lab {
  const { framework, command = "" } = lab.options;
  const general = presetOf(framework).forOtherFiles?.(command, fromFolder(lab, testFile));
  return general ? { ...lab, options: { ...lab.options, command: general } } : lab;
}

export function takesOneFile({ options }: Lab): boolean {
  return presetOf(options.framework).takesOneFile?.(options.command ?? "") ?? false;
}

/** Runs those of the files that the checkout has, or the framework's whole suite. */
export async function runFiles(
  lab: Lab,
  checkout: Checkout,
  paths: readonly string[] | "all",
  { isBeside = false } = {},
): Promise<Outcomes> {
  const outcomes: Outcomes = { byTest: new Map(), errors: [], crash: null, exitedWell: true };
  const present = paths === "all" ? [] : [...new Set(paths)].filter((path) => checkout.tree.entries.has(path));
  if (paths !== "all" && present.length === 0) return outcomes;
  const oneByOne = takesOneFile(lab);
  const guesses = new Map<string, string>();
  // A JUnit report may name a class and no file.
  const guess = ({ file, titlePath }: Result): string => {
    const target = { file, title: titlePath.at(-1) ?? "" };
    if (!guesses.has(file)) guesses.set(file, candidateFiles(checkout.tree, lab.workingDirectory, target)[0] ?? file);
    return guesses.get(file) ?? file;
  };

  for (const batch of oneByOne ? present.map((path) => [path]) : [present]) {
    try {
      const run = await runTests(lab, checkout, {
        kind: "files",
        files: batch.map((path) => fromFolder(lab, path)),
        isBeside,
      });
      await run.discard();
      outcomes.errors.push(...run.errors);
      outcomes.crash ??= run.errors.length > 0 ? null : crashOf(lab, run);
      outcomes.exitedWell &&= run.exitCode === 0;
      outcomes.wasRefused ||= wasRefused(run);
      for (const found of run.results) {
        const path = found.path ?? (oneByOne ? batch[0] : undefined) ?? guess(found);
        const result = { ...found, path, name: nameOf(path, found) };
        const key = `${path}:${keyOf(result)}`;
        outcomes.byTest.set(key, worstOf([outcomes.byTest.get(key) ?? result, result]) ?? result);
      }
    } catch (error) {
      if (!couldNotRun(error)) throw error;
      outcomes.errors.push(error.message);
      outcomes.exitedWell = false;
    }
  }
  return outcomes;
}

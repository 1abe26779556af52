import type { Finding, Neighbours } from "@/lib/contracts/proof";
import { plural } from "@/lib/format";
import { type Checkout, type Lab, listed } from "../lab";
import { type FileResult, type Outcomes, runFiles } from "./run-files";
import { summarize } from "./run-tests";

/**
 * A test is broken if it passes on the base and not on the head this many times. A flaky one does so at most 1 time
 * in 1,024, which leaves room for a whole suite of them.
 */
const CONFIRMATIONS = 5;
const SKIPS_ON_CONDITION = /\b(skip_?If|runIf|skipUnless)\b/i;
/** Tests made from a table that is not written out, in a loop or under a condition: the product may decide which exist. */
const COMPUTES_TESTS =
  /\.(each|for)\(\s*(\[\s*\.\.\.|[\w$])|parametrize\(\s*["'][^"']*["'],\s*\w|\b(for|forEach|if) ?\(.*\n?[ \t]*\b(test|it|describe)[.(]/;

export interface Pair {
  base: Checkout;
  head: Checkout;
}

/** A test that is being proven. */
export interface Target {
  name: string;
  path: string;
  proven: boolean;
}

export interface Batch {
  files: readonly string[];
  /** The files are all that the framework is known to have, so it may find its tests itself. */
  whole: boolean;
  /** A test this near the change may also have been switched off by it, so a skipped one is looked up on the base. */
  nearest: boolean;
  /** Its first run on the head, if that has been made. */
  ran?: Outcomes;
}

export interface Comparison {
  /** Of the first run on the head. */
  results: FileResult[];
  broken: Neighbours["broken"];
  /** Names of those that fail on the head and do not count. */
  failingBefore: string[];
  findings: Finding[];
}

const passes = (outcomes: Outcomes, key: string): boolean => outcomes.byTest.get(key)?.outcome === "passed";
const pathsOf = (results: Iterable<FileResult>): string[] => [...results].map(({ path }) => path);

/** The guard cannot see these go, as their file is the same. A right fix may shorten a list too, so it is only a flag. */
function vanishedFrom(file: string, base: Outcomes, head: Outcomes): Finding[] {
  const testsIn = ({ byTest }: Outcomes): [string, FileResult][] => [...byTest].filter(([, { path }]) => path === file);
  const gone = testsIn(base).filter(([key]) => passes(base, key) && !head.byTest.has(key));
  if (gone.length === 0 || testsIn(head).length >= testsIn(base).length) return [];
  const names = listed(gone.map(([, { name }]) => name));
  const message = `The head no longer has ${plural(gone.length, "test")} that passed on the base: ${names}.`;
  return [{ rule: "test-vanished", severity: "flag", file, line: 1, message }];
}

/** An unhandled error, or one in a hook after the tests, fails a run and no test, so whole runs are compared. */
async function confirmCrash(lab: Lab, pair: Pair, files: readonly string[]): Promise<Neighbours["broken"]> {
  let error = "";
  for (let round = 0; round < CONFIRMATIONS; round++) {
    if (files.length === 0 || !(await runFiles(lab, pair.base, files)).exitedWell) return [];
    const { crash, errors, exitedWell } = await runFiles(lab, pair.head, files);
    error = crash ?? (exitedWell ? "" : summarize(errors[0] ?? ""));
    if (!error) return [];
  }
  return [{ name: `the run of ${listed(files)}`, error }];
}

/** Runs some files on the head, and on the base only those in which something did not pass or may be gone. */
export async function compareBatch(
  limited: Lab,
  pair: Pair,
  batch: Batch,
  targets: readonly Target[],
): Promise<Comparison> {
  const first = batch.ran ?? (await runFiles(limited, pair.head, batch.whole ? "all" : batch.files));
  // A failure that has been seen is followed up, however late it is.
  const lab = { ...limited, stepDeadline: undefined };
  const results = [...first.byTest.values()];
  const targetOf = ({ name }: FileResult): Target | undefined => targets.find((each) => each.name === name);
  const heard = new Set(pathsOf(results));
  const { tree } = pair.head;
  tree.preload([...heard]);
  // A hook that throws shows as an error of the run, and its tests as skipped.
  const maySkipNow = ({ path }: FileResult): boolean =>
    batch.nearest || first.errors.length > 0 || first.crash !== null || SKIPS_ON_CONDITION.test(tree.read(path));
  const doubtful = results.filter(
    (each) =>
      targetOf(each)?.proven !== false &&
      (each.outcome === "failed" || (each.outcome === "skipped" && maySkipNow(each))),
  );
  const unloaded = first.errors.length > 0 ? batch.files.filter((path) => !heard.has(path)) : [];
  const [before, after] = [pair.base.tree.entries, tree.entries];
  const computed = [...heard].filter(
    (path) => before.get(path)?.id === after.get(path)?.id && COMPUTES_TESTS.test(tree.read(path)),
  );
  const base = await runFiles(lab, pair.base, [...pathsOf(doubtful), ...unloaded, ...computed]);

  const loadedBefore = new Set(pathsOf(base.byTest.values()));
  const isAdded = (key: string, { path }: FileResult): boolean =>
    !base.byTest.has(key) &&
    before.get(path)?.id !== after.get(path)?.id &&
    (!before.has(path) || loadedBefore.has(path));
  const added = new Map([...first.byTest].filter(([key, each]) => each.outcome === "failed" && isAdded(key, each)));
  // A proven test must also pass among the others, whatever it did on the base, and so must one that the patch adds.
  const mustPass = (outcomes: Outcomes, [key, result]: [string, FileResult]): boolean =>
    targetOf(result)?.proven ?? (added.has(key) || passes(outcomes, key));
  // One that is gone from a file that still loads is not broken: the guard judges that, or it is flagged as vanished.
  const isAmiss = (head: Outcomes, [key, { path }]: [string, FileResult]): boolean =>
    head.byTest.has(key) ? !passes(head, key) : !pathsOf(head.byTest.values()).includes(path);

  const findings = computed.flatMap((path) => vanishedFrom(path, base, first));
  let head = first;
  let suspects = [...base.byTest, ...added].filter((entry) => mustPass(base, entry) && isAmiss(first, entry));
  for (let round = 1; round < CONFIRMATIONS && suspects.length > 0; round++) {
    lab.progress({ stage: "neighbours", message: `Running again what did not pass on the head (${suspects.length})` });
    head = await runFiles(lab, pair.head, pathsOf(suspects.map(([, result]) => result)));
    for (const [, { name, path }] of suspects.filter(([key]) => passes(head, key))) {
      const message = `${name} failed on the head, then passed. It may have become flaky.`;
      findings.push({ rule: "unsteady-neighbour", severity: "flag", file: path, line: 1, message });
    }
    suspects = suspects.filter((entry) => isAmiss(head, entry));
    const again = await runFiles(lab, pair.base, pathsOf(suspects.map(([, result]) => result)));
    suspects = suspects.filter((entry) => mustPass(again, entry));
  }

  const broken = suspects.map(([key, { name }]) => {
    const now = head.byTest.get(key);
    return { name, error: now ? now.summary || "It is skipped." : summarize(head.errors[0] ?? "It no longer runs.") };
  });
  const explained = (name: string): boolean =>
    broken.some((each) => each.name === name) || findings.some(({ message }) => message.startsWith(`${name} failed`));
  const failingBefore = doubtful.filter(({ outcome, name }) => outcome === "failed" && !explained(name));
  // On the base, a proven test's own failure would hide how the run ends.
  const others = [...heard].filter((path) => !targets.some((target) => target.path === path));
  if (first.crash || (first.errors.length > 0 && broken.length === 0))
    broken.push(...(await confirmCrash(lab, pair, others)));
  return { results, broken, findings, failingBefore: failingBefore.map(({ name }) => name) };
}

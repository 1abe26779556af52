import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { CheckOutcome, Finding, HiddenTally, Neighbours, TestProof } from "@/lib/contracts/proof";
import { plural } from "@/lib/format";
import { changedPaths, readTree, type Tree } from "../../git/tree";
import { changesProduct, guardPatch, type GuardReport } from "../../guard";
import { presetOf } from "../../presets";
import { withCheckout } from "../checkout";
import { type Account, type Checkout, Inconclusive, type Lab, listed } from "../lab";
import { questionFor, whoChanged } from "../question";
import { languageOf } from "../reach";
import { runsForPartialProof } from "../stopping-rule";
import type { HiddenTest, Miss, Round } from "../types";
import { runChecks } from "./checks";
import type { History } from "./culprit";
import { type Hidden, runHiddenTests } from "./hidden-tests";
import { candidateFiles, type LocatedTest } from "./locate";
import { checkNeighbours, startsWithWholeSuite } from "./neighbours";
import type { Reproduced } from "./reproduce";
import { keepFiles, type Rerun, rerunTest, unproven } from "./rerun";
import { type Alike, rerunInTurn, rerunSideBySide } from "./rerun-alike";
import type { Outcomes } from "./run-files";
import { runTarget } from "./run-target";
import { rerunSplitOff } from "./split-off";
import { withSuiteBeside } from "./suite-beside";
import { traceFailure } from "./trace-failure";

export interface RoundFacts extends Account {
  tests: TestProof[];
  findings: Finding[];
  neighbours: Neighbours | null;
  checks: CheckOutcome[];
  hiddenTests: HiddenTally | null;
  /** For a person, if all else holds. */
  question: string | null;
  /** Why the round stopped before its end. */
  cutShort: string | null;
}

/** What a round learns that is no part of its result. */
export interface RoundNotes {
  misses: Miss[];
  hiddenFailures: HiddenTest[];
}

/** What was learnt before the round. */
export interface Groundwork {
  base: Checkout | null;
  reproduced: readonly Reproduced[];
  history: History;
  /** Asked for only when the patch changes the product. Null if none were given. */
  hidden(): Promise<Hidden | null>;
}

export interface GuardedHead {
  repository: string;
  commit: string;
  tree: Tree;
  guard: GuardReport;
}

export const isRejected = (findings: readonly Finding[]): boolean =>
  findings.some((each) => each.severity === "reject");

export async function guardHead(lab: Lab, base: Tree, round: Round & { repository: string }): Promise<GuardedHead> {
  const { framework, tests } = lab.options;
  const { workingDirectory } = lab;
  const tree = await readTree(round.repository, round.head);
  const targets = tests.flatMap((target) => candidateFiles(base, workingDirectory, target));
  const guard = await guardPatch({
    base,
    head: tree,
    framework,
    workingDirectory,
    targets,
    cause: round.cause,
    checks: lab.options.checks?.map(({ command }) => command),
  });
  return { repository: round.repository, commit: round.head, tree, guard };
}

/** A build may rewrite files on both sides; only the head's doing so makes the guard's reading of them worthless. */
async function rewrittenTests(base: Checkout, head: Checkout, paths: readonly string[]): Promise<Finding[]> {
  const plain = (text: string): string => text.replace(/^\uFEFF|\r/g, "");
  const differs = async ({ root, tree }: Checkout, path: string): Promise<boolean> =>
    tree.entries.get(path)?.kind === "file" &&
    plain(await readFile(join(root, path), "utf8").catch(() => "")) !== plain(tree.read(path));
  const findings: Finding[] = [];
  for (const file of paths) {
    if (!(await differs(head, file)) || (await differs(base, file))) continue;
    const message = "This file was rewritten during the set-up or the runs, so what ran is not what was committed.";
    findings.push({ rule: "test-rewritten", severity: "reject", file, line: 1, message });
  }
  return findings;
}

interface Run {
  lab: Lab;
  head: Checkout;
  source: GuardedHead;
  reproduced: Reproduced[];
  facts: RoundFacts & RoundNotes;
  /** If it passed beside the reruns. */
  wholeSuite?: Outcomes;
}

function note(facts: Account, said: Partial<Account>): void {
  for (const list of ["checked", "notChecked"] as const)
    facts[list].push(...(said[list] ?? []).filter((sentence) => !facts[list].includes(sentence)));
}

function record({ facts, source }: Run, index: number, { proof, miss, swept }: Rerun): void {
  facts.tests[index] = proof;
  if (swept) note(facts, swept);
  if (miss) facts.misses.push({ ...miss, id: proof.id, name: proof.name, head: source.commit });
}

const isSplit = ({ guard }: GuardedHead, { path }: LocatedTest): boolean =>
  guard.findings.some(({ rule, file }) => rule === "test-split" && file === path);

async function rerunAlike(run: Run, base: Checkout, reproduced: Reproduced, test: LocatedTest): Promise<Alike> {
  const { lab, head, source } = run;
  if (!reproduced.way.sideBySide) return { reproduced, rerun: await rerunTest(lab, head, reproduced, test) };
  // The part that was split off may share what the rest does not.
  if (isSplit(source, test)) return rerunInTurn(lab, { base, head }, reproduced, test);
  // With several tests, one that is not mended would fail the suite's run and waste it.
  const hasRoom = presetOf(lab.options.framework).sideBySide === "workers" && run.reproduced.length === 1;
  const target = { name: test.name, path: test.path, proven: true };
  const start =
    hasRoom && (await startsWithWholeSuite(lab, { base, head }, source, target))
      ? withSuiteBeside((suite) => (run.wholeSuite = suite))
      : runTarget;
  return rerunSideBySide(lab, { base, head }, reproduced, test, start);
}

async function rerunAll(run: Run, base: Checkout): Promise<void> {
  for (const [index, each] of run.reproduced.entries()) {
    if (each.status !== "REPRODUCED" || !each.test) continue;
    const { reproduced, rerun, ...said } = await rerunAlike(run, base, each, each.test);
    note(run.facts, said);
    run.reproduced[index] = reproduced;
    record(run, index, rerun);
    // Polling inflates the base's count, so no more is asked than the test's source holds.
    const written = run.source.guard.describeTest(each.test.path, each.test.titlePath);
    const needed = Math.min(each.assertions ?? 0, written.assertions);
    if (rerun.proof.status !== "PASSED" || rerun.assertions === null || rerun.assertions >= needed) continue;
    const message = `It passed after ${rerun.assertions} assertions; on the base at least ${needed} ran.`;
    const at = { file: each.test.path, line: written.line };
    run.facts.findings.push({ rule: "assertions-not-run", severity: "reject", ...at, message });
  }
}

/** When only some of the tests passed, those must pass more often before they count as proven. */
async function confirmPartial(run: Run): Promise<void> {
  const judged = run.facts.tests.filter((test) => test.requiredRuns > 0);
  if (judged.every((test) => test.status === "PASSED")) return;
  for (const [index, each] of run.reproduced.entries()) {
    const proof = run.facts.tests[index];
    if (proof?.status !== "PASSED" || !each.test) continue;
    const requiredRuns = runsForPartialProof(each.before, judged.length);
    record(run, index, await rerunTest(run.lab, run.head, { ...each, requiredRuns }, each.test, proof.reruns));
  }
}

async function confirmSplits({ lab, head, source, reproduced, facts }: Run, base: Checkout): Promise<void> {
  for (const [index, each] of reproduced.entries()) {
    const [{ test }, proof] = [each, facts.tests[index]];
    if (!test || proof?.status !== "PASSED") continue;
    const isKnown = isSplit(source, test);
    // The guard names a split only in JavaScript and TypeScript.
    const mayBeSplit = languageOf(test.path) !== ".js" && source.guard.alteredTestSide.includes(test.path);
    if (!isKnown && !mayBeSplit) continue;
    const rest = await rerunSplitOff(lab, { base, head }, { ...each, requiredRuns: proof.requiredRuns }, test, isKnown);
    if (rest?.status === "PASSED") facts.checked.push(rest.reason);
    else if (rest) facts.tests[index] = { ...proof, ...rest };
  }
}

/** The steps after the reruns, each as a result names it if the round ends first. */
const LATER_STEPS = ["the other tests", "the project's checks", "hidden tests"];

/** All that a patch must pass besides its own tests. A step is taken off `left` once it is done. */
async function checkTheRest(run: Run, base: Checkout, ground: Groundwork, left: string[]): Promise<void> {
  const { lab, head, source, reproduced, facts } = run;
  if (changedPaths(base.tree, head.tree).length === 0) {
    throw new Inconclusive("The head holds the same files as the base, so the failure went away by itself.");
  }
  const targets = reproduced.flatMap(({ name, path, status }, index) =>
    path && status === "REPRODUCED" ? [{ name, path, proven: facts.tests[index]?.status === "PASSED" }] : [],
  );
  const suite = await checkNeighbours(lab, { base, head }, source, targets, run.wholeSuite);
  facts.neighbours = suite.neighbours;
  facts.findings.push(...suite.findings);
  note(facts, suite);
  if (run.wholeSuite) facts.checked.push("The nearest of the other tests ran beside the last reruns.");
  left.shift();
  if (suite.neighbours.broken.length > 0) return;

  const checks = await runChecks(lab, { base, head });
  facts.checks = checks.outcomes;
  note(facts, checks);
  left.shift();
  if (checks.outcomes.some(({ status }) => status === "failed")) return;

  // Hidden tests come last, so that no other run of the patch's code can see them.
  const place = { framework: lab.options.framework, workingDirectory: lab.workingDirectory };
  if (await changesProduct({ ...place, base: base.tree, head: head.tree })) {
    const hidden = await runHiddenTests(lab, head, await ground.hidden());
    facts.hiddenTests = hidden.tally;
    facts.hiddenFailures = hidden.failures;
    note(facts, hidden);
  }
  left.shift();

  const doubts = { ...ground.history, altered: source.guard.alteredTestSide, hidden: facts.hiddenTests };
  note(facts, whoChanged(doubts));
  facts.question = questionFor(doubts);
}

/** After all reruns, whose time it must not take, and before the hidden tests, which a trace could give away. */
async function traceMisses({ lab, head, reproduced, facts }: Run): Promise<void> {
  for (const [index, { id, test, way }] of reproduced.entries()) {
    const [miss, proof] = [facts.misses.find((each) => each.id === id), facts.tests[index]];
    const traced = miss && proof && test && (await traceFailure(lab, head, { test, way }, miss, proof.after));
    if (traced) miss.attachments = await keepFiles(lab, traced.attachments);
  }
}

/** Reruns a guarded head and checks all else. No code of a rejected patch is run. */
export async function proveRound(lab: Lab, ground: Groundwork, source: GuardedHead): Promise<RoundFacts & RoundNotes> {
  const { base, reproduced, history } = ground;
  const tests = reproduced.map((each) =>
    each.status === "REPRODUCED"
      ? unproven(each, "INCONCLUSIVE", "It was not rerun.")
      : unproven(each, each.status, each.reason),
  );
  const facts: Run["facts"] = {
    ...{ tests, findings: [...source.guard.findings], neighbours: null, checks: [], hiddenTests: null },
    ...{ question: null, cutShort: null, checked: [], notChecked: [], misses: [], hiddenFailures: [] },
  };
  const flags = facts.findings.filter((each) => each.severity === "flag").length;
  const verdict = isRejected(facts.findings)
    ? "rejects the patch"
    : `accepts the patch${flags ? `, with ${plural(flags, "flag")}` : ""}`;
  lab.progress({ stage: "guard", message: `The guard ${verdict}` });
  facts.checked.push(`The guard ${verdict}.`);
  (history.culprit ? facts.checked : facts.notChecked).push(history.reason);

  const left = [...LATER_STEPS];
  try {
    if (base && !isRejected(facts.findings) && reproduced.some((each) => each.status === "REPRODUCED")) {
      await withCheckout(lab, "head", { ...source, after: base }, async (head) => {
        const run = { lab, head, source, reproduced: [...reproduced], facts };
        await rerunAll(run, base);
        await confirmPartial(run);
        await confirmSplits(run, base);
        facts.findings.push(...(await rewrittenTests(base, head, source.guard.testCode)));
        await traceMisses(run);
        if (isRejected(facts.findings) || !tests.some((test) => test.status === "PASSED")) return;
        await checkTheRest(run, base, ground, left);
      });
    }
  } catch (error) {
    if (!(error instanceof Inconclusive)) throw error;
    facts.cutShort = error.message;
  }
  if (left.length > 0) facts.notChecked.push(`The proof ended before ${listed(left)}.`);
  return facts;
}

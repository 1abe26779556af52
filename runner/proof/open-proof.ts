import { mkdtemp, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, posix } from "node:path";
import pLimit from "p-limit";
import { culprit as culpritSchema, type ProofResult, type ProofTiming } from "@/lib/contracts/proof";
import { AppError } from "@/lib/errors";
import { once } from "@/lib/once";
import { readTree, resolveCommit, type Tree } from "../git/tree";
import { warmGuard } from "../guard";
import { presetOf } from "../presets";
import { makeCheckout } from "./checkout";
import { Installs } from "./installs";
import { type Checkout, DEFAULT_CAPS, Inconclusive, type Lab, startClock, timingOf } from "./lab";
import { parseRecipe } from "./recipes/recipe";
import { findCulprit, type History } from "./steps/culprit";
import { type Hidden, keepHiddenTests, readHiddenTests } from "./steps/hidden-tests";
import { candidateFiles } from "./steps/locate";
import { guardHead, proveRound, type RoundNotes } from "./steps/prove-round";
import { notRun, reproduceAll, type Reproduced } from "./steps/reproduce";
import { identified } from "./steps/run-tests";
import { traceFailure } from "./steps/trace-failure";
import type { Proof, ProofOptions, Reproduction, Round, RunSample } from "./types";
import { decideProof } from "./verdict";

/** The nearest folder above the first test that configures the framework, else the nearest that is a package. */
function projectFolder(tree: Tree, options: ProofOptions): string {
  const [file] = options.tests.flatMap((target) => candidateFiles(tree, "", target));
  // A command of the user's own is written for the folder that they named.
  if (!file || options.command) return "";
  const above = [...tree.entries.keys()]
    .filter((path) => !path.includes("/") || file.startsWith(`${posix.dirname(path)}/`))
    .sort((a, b) => posix.dirname(b).length - posix.dirname(a).length);
  const { configFile } = presetOf(options.framework);
  const marker = [configFile, /^package\.json$/].flatMap((name) =>
    above.filter((path) => name.test(posix.basename(path))),
  );
  return posix.dirname(marker[0] ?? "");
}

function cleanFolder(folder: string): string {
  const clean = posix.normalize(folder.replaceAll("\\", "/")).replace(/\/$/, "");
  if (/^(\/|\.\.(\/|$))/.test(clean)) throw new AppError("bad_request", `${folder} lies outside the repository.`);
  return clean === "." ? "" : clean;
}

function reproductionOf(tests: readonly Reproduced[], timing: Reproduction["timing"]): Reproduction {
  const order = ["REPRODUCED", "NOT_REPRODUCED", "INCONCLUSIVE"] as const;
  const best = order.flatMap((status) => tests.filter((test) => test.status === status))[0];
  return {
    status: best?.status ?? "INCONCLUSIVE",
    reason: best && tests.length > 1 ? `${best.name}: ${best.reason}` : (best?.reason ?? "No test was named."),
    tests: tests.map(({ test, assertions, way, ...rest }) => rest),
    timing,
  };
}

async function runBase(lab: Lab, tree: Tree): Promise<{ base: Checkout | null; tests: Reproduced[] }> {
  try {
    const base = await makeCheckout(lab, "base", { repository: lab.options.repository, commit: lab.base, tree });
    const reproducing = reproduceAll(lab, base);
    warmGuard();
    return { base, tests: await reproducing };
  } catch (error) {
    if (!(error instanceof Inconclusive)) throw error;
    return { base: null, tests: lab.options.tests.map((target) => notRun(target, error.message)) };
  }
}

export async function openProof(given: ProofOptions): Promise<Proof> {
  const problem = presetOf(given.framework).commandProblem?.(given.command);
  if (problem) throw new AppError("bad_request", problem);
  if (given.recipe !== undefined) parseRecipe(given.recipe);
  const commit = await resolveCommit(given.repository, given.base);
  const tree = await readTree(given.repository, commit);
  const tests = given.tests.map((test) => identified(test, given, tree, given.workingDirectory ?? ""));
  const options: ProofOptions = { ...given, tests };
  const workingDirectory = cleanFolder(options.workingDirectory ?? projectFolder(tree, options));
  const caps = {
    runs: options.maxRuns ?? DEFAULT_CAPS.runs,
    minutes: options.maxMinutes ?? DEFAULT_CAPS.minutes,
    suiteMinutes: options.suiteMinutes ?? DEFAULT_CAPS.suiteMinutes,
  };
  const givenTests = options.hiddenTests && (await readHiddenTests(options.hiddenTests));
  const scratch = await realpath(await mkdtemp(join(options.scratch ?? tmpdir(), "regreen-proof-")));
  options.installs ??= new Installs(join(scratch, "installs"));

  /** The steps that are taken once count towards the cap of every round. */
  let spentMs = 0;
  const newLab = (): Lab => ({
    ...{ options, base: commit, scratch, workingDirectory, caps },
    clock: startClock(caps.minutes * 60_000 - spentMs),
    progress: (event) => options.onProgress?.(event),
  });
  async function timed<T>(step: (lab: Lab) => Promise<T>): Promise<T & { timing: ProofTiming }> {
    const lab = newLab();
    const answer = await step(lab);
    spentMs += performance.now() - lab.clock.started;
    return { ...answer, timing: timingOf(lab.clock) };
  }

  const onBase = once(() => timed((lab) => runBase(lab, tree)));
  const search = once(async () => {
    const { tests } = await onBase();
    return timed<History>((lab) => findCulprit(lab, tree, tests));
  });
  const closing = new AbortController();
  // Claude may ask for a trace just as its turn ends, and a round uses the base's checkout too.
  const inTurn = pLimit(1);
  async function trace(lab: Lab, id: string): Promise<{ failure?: RunSample }> {
    const { base, tests } = await onBase();
    const found = tests.find((each) => each.id === id);
    const failure = found?.samples.find(({ outcome }) => outcome === "failed");
    if (!base || !found?.test || !failure) return { failure };
    const signal = AbortSignal.any([closing.signal, ...(options.signal ? [options.signal] : [])]);
    const { test, way, before } = found;
    const traced = await traceFailure(
      { ...lab, options: { ...options, signal } },
      base,
      { test, way },
      failure,
      before,
    );
    return { failure: traced ?? failure };
  }
  let hidden: Hidden | null = null;
  let latest: RoundNotes = { misses: [], hiddenFailures: [] };

  async function prove({ repository = options.repository, ...round }: Round): Promise<ProofResult> {
    const head = await resolveCommit(repository, round.head);
    const { base, tests: reproduced } = await onBase();
    const history = await search();
    const lab = newLab();
    const kept = async (): Promise<Hidden | null> =>
      (hidden ??= givenTests ? await keepHiddenTests(lab, history, givenTests) : null);
    const source = await guardHead(lab, tree, { ...round, repository, head });
    const facts = await proveRound(lab, { base, reproduced, history, hidden: kept }, source);
    latest = facts;
    const culprit = history.culprit && culpritSchema.parse(history.culprit);
    return { ...decideProof(facts), green: history.green, culprit, base: commit, head, timing: timingOf(lab.clock) };
  }

  return {
    async reproduce() {
      const { tests, timing } = await onBase();
      return reproductionOf(tests, timing);
    },
    traceFailure: (id) => inTurn(() => timed((lab) => trace(lab, id))),
    async findCulprit() {
      const { green, culprit, productChanged, reason, timing } = await search();
      return { green, culprit, productChanged, reason, timing };
    },
    async keepHiddenTests(tests) {
      const [files, history] = [await readHiddenTests(tests), await search()];
      const { timing, ...tried } = await inTurn(() => timed((lab) => keepHiddenTests(lab, history, files)));
      hidden = tried;
      return {
        kept: [...tried.kept.values()].map(({ name }) => ({ name })),
        dropped: tried.dropped,
        reason: tried.reason,
        timing,
      };
    },
    prove: (round) => inTurn(() => prove(round)),
    misses: () => latest.misses,
    hiddenFailures: () => latest.hiddenFailures,
    async close() {
      closing.abort();
      await inTurn(() => rm(scratch, { recursive: true, force: true }));
    },
  };
}

import { availableParallelism } from "node:os";
import { type NamedRecipe, RUN_MODE_TEXT, type RunMode, type Tally } from "@/lib/contracts/proof";
import { NAME_SEPARATOR } from "@/lib/contracts/results";
import { shellWord } from "../../presets";
import { type Checkout, couldNotRun, Inconclusive, type Lab, quoteOutput, StepOutOfTime, withinShare } from "../lab";
import { describeRecipe, parseRecipe, type Recipe, recipeId } from "../recipes/recipe";
import { counts, findRecipes, kindsFor, OUT_OF_TIME, type Subject, surveyOf, wayOf } from "../recipes/search";
import {
  type BaseDecision,
  type BaseRun,
  decideBaseRun,
  decideRecipeRun,
  FAILURES_NEEDED,
  MAX_BASE_RUNS,
  MAX_HASH_RUNS,
  MAX_RECIPE_RUNS,
  runCap,
  SHORT_SEARCH,
  wantsRecipe,
} from "../stopping-rule";
import type { TestReproduction, TestTarget } from "../types";
import { isWhole, type Listing, locate, type LocatedTest } from "./locate";
import { type FirstRuns, runAsNamed } from "./run-as-named";
import { commandOf, fewest, runTarget, sampleOf, type TargetRuns, type Way, widthOf } from "./run-target";
import type { Result } from "./run-tests";

export interface Reproduced extends TestReproduction {
  test: LocatedTest | null;
  /** What made it fail. */
  way: Way;
  /** The fewest assertions that a run on the base made. */
  assertions: number | null;
}

type Ending = Exclude<BaseDecision, { kind: "run" }>;

/** Runs of one test on the base that count together: undisturbed, or under one recipe. */
interface Series {
  way: Omit<Way, "mode">;
  runs: BaseRun[];
  before: Tally;
  kept: Record<BaseRun["verdict"], { result: Result; mode: RunMode; seed?: number }[]>;
  assertions: number[];
}

const newSeries = (way: Series["way"] = {}): Series => ({
  ...{ way, runs: [], before: { runs: 0, failed: 0 }, assertions: [] },
  kept: { failed: [], passed: [], other: [] },
});

function verdictOf(result: Result, test: LocatedTest, { recipe }: Series["way"]): BaseRun["verdict"] {
  if (result.outcome !== "failed") return result.outcome === "passed" ? "passed" : "other";
  const isSought = recipe ? counts(test, result) : test.signature === undefined || result.hasSignature(test.signature);
  return isSought ? "failed" : "other";
}

/** Adds runs to a series until `decide` asks for no more. `made` is its first batch, if that has run already. */
async function extend<End extends { kind: string }>(
  { lab, checkout, test }: Subject,
  { way, runs, before, kept, assertions }: Series,
  decide: () => Extract<BaseDecision, { kind: "run" }> | End,
  made?: Promise<TargetRuns>,
): Promise<End> {
  for (; ; made = undefined) {
    const decision = decide();
    if (!("atMost" in decision)) return decision;
    const { mode, atMost } = decision;
    const cap = runCap(lab.caps.runs, way);
    if (runs.length >= cap) throw new Inconclusive(`The proof reached its cap of ${cap} runs.`);
    // Batches grow as the failure proves rarer, so that few runs past the third failure are thrown away.
    const size = Math.max(FAILURES_NEEDED - before.failed, Math.min(10, Math.floor(runs.length / 3)));
    const how = { ...way, mode };
    const most = Math.min(Math.max(size, widthOf(lab, test, how)), atMost, cap - runs.length);
    const batch = await (made ?? runTarget(lab, checkout, test, how, most));
    let worthKeeping = false;
    for (const [index, result] of batch.results.entries()) {
      if (before.failed === FAILURES_NEEDED) break;
      if (!result)
        throw new Inconclusive(`The base's report does not hold the test.${quoteOutput(batch.trouble ?? "")}`);
      const verdict = verdictOf(result, test, way);
      runs.push({ mode, verdict });
      before.runs += 1;
      before.failed += Number(verdict === "failed");
      if (verdict === "failed" || kept[verdict].length === 0)
        worthKeeping = kept[verdict].push({ result, mode, seed: batch.seeds[index] }) > 0;
    }
    if (batch.assertions !== null) assertions.push(batch.assertions);
    if (!worthKeeping) await batch.run.discard();
    const said = way.recipe ? describeRecipe(way.recipe) : RUN_MODE_TEXT[mode];
    const message = `${test.name}: failed ${before.failed} of ${before.runs} on the base, ${said}`;
    lab.progress({ stage: "reproduce", message, ...before });
  }
}

function conclude(
  ending: Ending,
  { way, before, kept }: Series,
  searched: string,
): Pick<TestReproduction, "status" | "reason"> {
  const { runs, failed } = before;
  switch (ending.kind) {
    case "reproduced": {
      const reason = way.recipe
        ? `It fails ${describeRecipe(way.recipe)}: ${failed} of ${runs} such runs on the base did.`
        : `It failed ${failed} of ${runs} runs on the base, ${RUN_MODE_TEXT[ending.mode]}.`;
      return { status: "REPRODUCED", reason };
    }
    case "too-rare": {
      const reason = `It failed only ${failed} of ${runs} runs on the base: too rarely to tell a fix from luck.`;
      return { status: "INCONCLUSIVE", reason: reason + searched };
    }
    case "not-reproduced": {
      const other = kept.other[0]?.result;
      const reason = way.recipe
        ? `It failed ${failed} of ${runs} runs on the base ${describeRecipe(way.recipe)}.`
        : !other
          ? `It passed all ${runs} runs on the base${runs > FAILURES_NEEDED ? ": alone, with its file and under CPU load" : ""}.${searched}`
          : other.outcome === "skipped"
            ? "It is skipped on the base."
            : `It fails on the base, but not with the reported error.${quoteOutput(other.summary)}`;
      return { status: "NOT_REPRODUCED", reason };
    }
  }
}

function nameRecipe({ lab, test }: Subject, recipe: Recipe, seed: number | undefined): NamedRecipe {
  const { framework, command } = lab.options;
  const id = recipeId(recipe, seed);
  const flags = [
    ...["--file", test.path, "--title", test.titlePath.join(NAME_SEPARATOR), "--framework", framework],
    ...(test.variant ? ["--variant", test.variant] : []),
    ...(command ? ["--command", command, "--dir", lab.workingDirectory || "."] : []),
    ...["--recipe", id],
  ];
  return {
    id,
    description: `fails ${describeRecipe(recipe)}`,
    command: `regreen reproduce ${flags.map(shellWord).join(" ")}`,
  };
}

function reproducedBy(
  subject: Subject,
  series: Series,
  end: Pick<TestReproduction, "status" | "reason">,
  ending?: Ending,
): Reproduced {
  const { lab, checkout, test } = subject;
  const { kept, before, assertions } = series;
  const [first] = kept.failed;
  const failing = first ? kept.failed : kept.other.filter(({ result }) => result.outcome === "failed");
  const way = { ...series.way, mode: first?.mode ?? "alone", seed: undefined };
  return {
    ...{ ...end, id: test.id, name: test.name, path: test.path, test, way, before },
    mode: first?.mode ?? null,
    recipe: way.recipe && first ? nameRecipe(subject, way.recipe, first.seed) : null,
    requiredRuns: ending?.kind === "reproduced" ? ending.requiredRuns : 0,
    command: commandOf(lab, checkout, test, { ...way, seed: first?.seed ?? 1 }),
    samples: [...failing, ...kept.passed].map(({ result, mode }) => sampleOf(result, mode)),
    assertions: fewest(assertions),
  };
}

/** Measures a recipe's rate. `passes` are undisturbed runs, to set beside a failure if the recipe lets none pass. */
async function measure(
  subject: Subject,
  way: Way,
  passes: Series["kept"]["passed"] = [],
  passedOver = 0,
): Promise<Reproduced> {
  const series = newSeries(way);
  const limit = way.recipe?.hash && way.seed === undefined ? MAX_HASH_RUNS : MAX_RECIPE_RUNS;
  const ending = await extend<Ending>(subject, series, () => decideRecipeRun(series.runs, way.mode, limit, passedOver));
  if (series.kept.passed.length === 0) series.kept.passed = passes;
  return reproducedBy(subject, series, conclude(ending, series, ""), ending);
}

/** The first recipe that fails often enough, or a sentence on why there is none. */
async function searchRecipes(whole: Subject, plain: Series): Promise<Reproduced | string> {
  const passesAlone = plain.runs.some(({ mode, verdict }) => mode === "alone" && verdict === "passed");
  const subject = { ...whole, lab: withinShare(whole.lab, 1 / 2), ground: passesAlone ? {} : { file: [] } };
  const kinds = kindsFor(subject);
  try {
    const survey = await surveyOf(subject, kinds);
    if (!survey) return " No recipe was tried, as it did not pass while its calls were noted.";
    // Undisturbed runs that came close to ending the search were a chance for luck too.
    let passedOver = plain.before.failed > 0 ? plain.runs.length : 0;
    for await (const recipe of findRecipes(subject, survey)) {
      const measured = await measure(subject, wayOf(recipe), plain.kept.passed, passedOver);
      if (measured.status === "REPRODUCED") return measured;
      passedOver += measured.before.runs;
    }
    const noted = new Set(survey.notes.map(({ kind }) => kind));
    if (kinds.includes("hash") && noted.has("set")) {
      const lanes = noted.has("shared") || whole.lab.options.services?.length ? 1 : Math.min(8, availableParallelism());
      const measured = await measure(subject, { ...wayOf({ ...subject.ground, hash: [] }), lanes }, [], passedOver);
      if (measured.status === "REPRODUCED") return measured;
    }
    return " No recipe made it fail often.";
  } catch (error) {
    if (error instanceof StepOutOfTime) return " The search for a recipe ran out of time.";
    if (couldNotRun(error)) return " The search for a recipe could not run.";
    throw error;
  }
}

/**
 * Runs side by side slow each other, which can cause a failure or hide one. So they count only if they all fail, and
 * not for lack of time. If they all pass, that counts too, and the search goes on in turn. Otherwise it starts anew.
 */
async function beginSideBySide(subject: Subject, made?: Promise<TargetRuns>): Promise<Series> {
  const series = newSeries({ sideBySide: true });
  if (widthOf(subject.lab, subject.test, { ...series.way, mode: "alone" }) === 1) return newSeries();
  const { runs, before, kept } = series;
  try {
    await extend(
      subject,
      series,
      () =>
        before.failed === runs.length && runs.length < FAILURES_NEEDED
          ? { kind: "run", mode: "alone", atMost: FAILURES_NEEDED - runs.length }
          : { kind: "end" },
      made,
    );
  } catch (error) {
    if (!couldNotRun(error)) throw error;
    return newSeries();
  }
  // A pass that is set beside a failure needs a trace, which these lack.
  if (runs.every(({ verdict }) => verdict === "passed")) return { ...series, way: {}, kept: newSeries().kept };
  const isSteady =
    before.failed === runs.length && !kept.failed.some(({ result }) => OUT_OF_TIME.test(result.error ?? ""));
  return isSteady ? series : newSeries();
}

/** `earlier` is a test with the same cause: its recipe is tried, and neither search is made at length again. */
export async function reproduceTest(
  subject: Subject,
  { earlier, inTurn, firstRuns }: { earlier?: Reproduced; inTurn?: boolean; firstRuns?: FirstRuns | null },
): Promise<Reproduced> {
  const { recipe: given, shortSearch, pinSeed } = subject.lab.options;
  const isGlance = shortSearch === true || isWhole(subject.test);
  const limit = isGlance ? FAILURES_NEEDED : shortSearch || earlier ? SHORT_SEARCH : MAX_BASE_RUNS;
  let plain = newSeries();
  const decide = (): BaseDecision => decideBaseRun(plain.runs, limit);
  try {
    if (given !== undefined) {
      const { recipe, seed } = parseRecipe(given);
      return await measure(subject, { ...wayOf(recipe), ...(pinSeed && { seed }) });
    }
    if (!inTurn) plain = await beginSideBySide(subject, firstRuns?.(subject.test));
    const early = await extend<Ending | { kind: "search" }>(subject, plain, () => {
      const decision = decide();
      return decision.kind === "run" && wantsRecipe(plain.runs) ? { kind: "search" } : decision;
    });
    let searched = "";
    if (early.kind === "search" && (earlier ? earlier.way.recipe : shortSearch !== true)) {
      const found = earlier
        ? await measure(subject, earlier.way, plain.kept.passed)
        : await searchRecipes(subject, plain);
      if (typeof found === "string") searched = found;
      else if (found.status === "REPRODUCED") return found;
    }
    const ending = await extend<Ending>(subject, plain, decide);
    return reproducedBy(subject, plain, conclude(ending, plain, searched), ending);
  } catch (error) {
    if (!(error instanceof Inconclusive)) throw error;
    return reproducedBy(subject, plain, { status: "INCONCLUSIVE", reason: error.message });
  }
}

export function notRun(target: TestTarget, reason: string): Reproduced {
  const name = [target.file, ...(target.titlePath ?? [target.title])].join(NAME_SEPARATOR);
  const nothing = {
    path: null,
    command: null,
    mode: null,
    recipe: null,
    test: null,
    assertions: null,
    requiredRuns: 0,
    samples: [],
  };
  return {
    ...nothing,
    way: { mode: "alone" },
    id: target.id ?? name,
    name,
    status: "INCONCLUSIVE",
    reason,
    before: { runs: 0, failed: 0 },
  };
}

export async function reproduceAll(lab: Lab, base: Checkout): Promise<Reproduced[]> {
  const listings = new Map<string, Listing>();
  const done: Reproduced[] = [];
  for (const target of lab.options.tests) {
    try {
      const firstRuns = await runAsNamed(lab, base, target, listings);
      for (const test of await locate(lab, base, target, listings)) {
        const earlier = done.find((each) => each.before.runs > 0);
        done.push(await reproduceTest({ lab, checkout: base, test, ground: {} }, { earlier, firstRuns }));
      }
    } catch (error) {
      if (!(error instanceof Inconclusive)) throw error;
      done.push(notRun(target, error.message));
    }
  }
  return done;
}

// Looks for a recipe under which a test fails, and shrinks it to the part that matters.
import { NAME_SEPARATOR } from "@/lib/contracts/results";
import { presetOf, type RecipeKind } from "../../presets";
import { type Checkout, couldNotRun, type Lab, StepOutOfTime } from "../lab";
import { keyOf, type LocatedTest } from "../steps/locate";
import { freshSeed, runTarget, type Way } from "../steps/run-target";
import type { Result } from "../steps/run-tests";
import { type Candidate, candidatesOf, controlOf, type Survey } from "./candidates";
import { editedFiles, inGroups, likelyFiles, MOST_FILES } from "./other-files";
import { describeRecipe, modeOf, partsOf, type Recipe, shrinks } from "./recipe";

const LEAST_PATIENCE_MS = 60_000;
/** Any test fails in this way if it is slowed enough. */
export const OUT_OF_TIME = /Test timed out|Test timeout of \d+ms|Exceeded timeout of|Failed: Timeout >/;

export interface Subject {
  lab: Lab;
  checkout: Checkout;
  test: LocatedTest;
  /** The parts that every recipe has: `file`, for a test that cannot pass alone. */
  ground: Recipe;
  /** How long one run may take. `surveyOf` sets it. */
  patienceMs?: number;
}

export interface Bite {
  recipe: Recipe;
  seed: number;
  result: Result;
}

export const wayOf = (recipe: Recipe): Way => ({ mode: modeOf(recipe), recipe });

/** What a suite pins is not varied. */
export function kindsFor({ lab, test }: Pick<Subject, "lab" | "test">): RecipeKind[] {
  const { framework, variables = {} } = lab.options;
  const pinned = [
    variables.TZ && "zone",
    (variables.LC_ALL ?? variables.LANG) && "locale",
    variables.PYTHONHASHSEED && "hash",
  ];
  return presetOf(framework)
    .recipes(test.path)
    .filter((kind) => !pinned.includes(kind));
}

/** Whether a failure under a recipe is the one that is sought. */
export function counts({ signature }: LocatedTest, result: Result): boolean {
  if (result.outcome !== "failed") return false;
  return signature === undefined ? !OUT_OF_TIME.test(result.error ?? "") : result.hasSignature(signature);
}

/** Null if the test does not pass with the hooks loaded and nothing disturbed: no failure under them would mean anything. */
export async function surveyOf(subject: Subject, kinds: readonly RecipeKind[]): Promise<Survey | null> {
  const { lab, checkout, test, ground } = subject;
  const began = performance.now();
  const watched = await runTarget(lab, checkout, test, { ...wayOf(ground), noting: true }, 1);
  await watched.run.discard();
  if (watched.results[0]?.outcome !== "passed") return null;
  const file = kinds.includes("shuffle") ? await runTarget(lab, checkout, test, { mode: "file" }, 1) : null;
  await file?.run.discard();
  subject.patienceMs = LEAST_PATIENCE_MS + MOST_FILES * (performance.now() - began);
  const others = file?.run.results.filter((each) => each.outcome !== "skipped" && keyOf(each) !== keyOf(test)) ?? [];
  const titles = [...new Set(others.map(({ titlePath }) => titlePath.join(NAME_SEPARATOR)))];
  return { notes: watched.run.notes, titles, files: inGroups(await likelyFiles(lab, checkout, test)) };
}

/** One run. A framework that cannot run a recipe, as an older version may not, or that hangs, has not failed under it. */
async function runOnce(
  { lab, checkout, test, patienceMs = LEAST_PATIENCE_MS }: Subject,
  recipe: Recipe,
  seed: number,
): Promise<Result | null> {
  const stepEnds = lab.stepDeadline ?? Infinity;
  const limited = { ...lab, stepDeadline: Math.min(stepEnds, performance.now() + patienceMs) };
  try {
    const { results, run } = await runTarget(limited, checkout, test, { ...wayOf(recipe), seed }, 1);
    if (results[0]?.outcome !== "failed") await run.discard();
    return results[0] ?? null;
  } catch (error) {
    if (couldNotRun(error) || (error instanceof StepOutOfTime && limited.stepDeadline < stepEnds)) return null;
    throw error;
  }
}

async function bite(subject: Subject, recipe: Recipe, seed: number): Promise<Bite | null> {
  const result = await runOnce(subject, recipe, seed);
  return result && counts(subject.test, result) ? { recipe, seed, result } : null;
}

/** The first run of a candidate that fails, if its control passes. Otherwise, whether all its runs passed. */
async function tryCandidate(
  subject: Subject,
  { recipe: own, tries }: Candidate,
  isSought = counts,
): Promise<Bite | "passed" | "unclear"> {
  const { zone, ...unzoned } = own;
  const recipe = { ...subject.ground, ...unzoned, ...(zone && kindsFor(subject).includes("zone") && { zone }) };
  const stage = subject.checkout.side === "base" ? "reproduce" : "rerun";
  subject.lab.progress({ stage, message: `${subject.test.name}: trying whether it fails ${describeRecipe(recipe)}` });
  let ending: "passed" | "unclear" = "passed";
  for (let left = tries; left > 0; left--) {
    const seed = freshSeed();
    const result = await runOnce(subject, recipe, seed);
    if (result?.outcome !== "passed") ending = "unclear";
    if (!result || !isSought(subject.test, result)) continue;
    const control = controlOf(recipe, new Date());
    const isSound = !control || (await runOnce(subject, control, seed))?.outcome === "passed";
    return isSound ? { recipe, seed, result } : "unclear";
  }
  return ending;
}

/** The seed that failed is the likeliest to fail again, so both halves get it before either gets a new one. */
async function failingHalf(subject: Subject, found: Bite, halves: Recipe[], tries: number): Promise<Bite | null> {
  for (let turn = 0; turn < tries; turn++)
    for (const half of halves) {
      const smaller = await bite(subject, half, turn === 0 ? found.seed : freshSeed());
      if (smaller) return smaller;
    }
  return null;
}

async function shrink(subject: Subject, first: Bite, tries: number): Promise<Bite> {
  let found = first;
  for (const [kind] of partsOf(first.recipe).filter(([each]) => shrinks(each)))
    for (let values = found.recipe[kind] ?? []; values.length > 1; values = found.recipe[kind] ?? []) {
      const middle = Math.ceil(values.length / 2);
      const halves = [values.slice(0, middle), values.slice(middle)].map((half) => ({ ...found.recipe, [kind]: half }));
      const smaller = await failingHalf(subject, found, halves, tries);
      if (!smaller) break;
      found = smaller;
    }
  return found;
}

/** The recipes under which the test was seen to fail, each in its smallest form. The next is sought only when asked for. */
export async function* findRecipes(subject: Subject, survey: Survey): AsyncGenerator<Recipe> {
  for (const candidate of candidatesOf(kindsFor(subject), survey, (await subject.test.hints) ?? {}, new Date())) {
    const found = await tryCandidate(subject, candidate);
    if (typeof found === "string") continue;
    const whole = found.recipe.shuffle ? { ...found.recipe, shuffle: [...survey.titles] } : found.recipe;
    const { recipe } = await shrink(subject, { ...found, recipe: whole }, candidate.tries);
    yield recipe.shuffle && recipe.shuffle.length > MOST_FILES ? found.recipe : recipe;
  }
}

/** A patch may change the error's words too. */
const countsOnHead: typeof counts = (test, result) =>
  counts(test, result) || counts({ ...test, signature: undefined }, result);

/** A test that disturbs another may have been moved to any file. */
async function movedTests(subject: Subject, recipe: Recipe, survey: Survey): Promise<Candidate[]> {
  const kind = recipe.beside ? "beside" : (recipe.after ?? recipe.shuffle) && "after";
  if (!kind || !kindsFor(subject).includes(kind)) return [];
  const tried = recipe[kind] ? survey.files.flat() : [];
  const edited = (await editedFiles(subject.lab, subject.checkout, subject.test)).filter(
    (file) => !tried.includes(file),
  );
  return candidatesOf([kind], { ...survey, files: inGroups(edited) }, {}, new Date());
}

/**
 * A patch may only move the weak spot: to another call, date or boundary. So the head is searched anew, with every
 * recipe of the kinds that worked on the base, each for at least as many runs as a failure took there.
 */
export async function sweep(
  subject: Subject,
  recipe: Recipe,
  runsPerFailure: number,
): Promise<{ passed: number; unclear: number; found?: Bite } | null> {
  const kinds = kindsFor(subject).filter((kind) => recipe[kind] && kind !== "hash");
  const survey = kinds.length > 0 ? await surveyOf(subject, kinds) : { notes: [], titles: [], files: [] };
  if (!survey) return null;
  const tally = { passed: 0, unclear: 0 };
  const alike = candidatesOf(kinds, survey, (await subject.test.hints) ?? {}, new Date());
  for (const candidate of [...alike, ...(await movedTests(subject, recipe, survey))]) {
    const tries = Math.max(candidate.tries, Math.round(runsPerFailure));
    const found = await tryCandidate(subject, { ...candidate, tries }, countsOnHead);
    if (typeof found !== "string") return { ...tally, found };
    tally[found]++;
  }
  return tally;
}

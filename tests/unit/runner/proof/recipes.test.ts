import fc from "fast-check";
import { expect, test } from "vitest";
import { presetOf } from "@/runner/presets";
import { candidatesOf, controlOf } from "@/runner/proof/recipes/candidates";
import { describeRecipe, draw, parseRecipe, recipeId } from "@/runner/proof/recipes/recipe";

const now = new Date(2027, 4, 12, 10);
const notes = [
  ...["GET /#1", "GET /total#1", "GET /coupon#1"].map((key) => ({ kind: "request" as const, key })),
  ...["0", "40", "41"].map((key) => ({ kind: "reading" as const, key })),
  { kind: "call" as const, key: "readFile a b,c.json#1" },
  { kind: "draw" as const, key: "seat.js#1" },
];
const survey = { notes, titles: ["cart › adds"], files: [["b.spec.js"]] };
const kinds = presetOf("playwright").recipes("a.spec.js");
const recipesFor = (hints = {}, from = survey) => candidatesOf(kinds, from, hints, now).map(({ recipe }) => recipe);

test("any title survives a recipe's id", () => {
  fc.assert(
    fc.property(fc.array(fc.string({ unit: "grapheme", minLength: 1 }), { maxLength: 4 }), (shuffle) => {
      expect(parseRecipe(recipeId({ shuffle }, 7))).toEqual({ recipe: { shuffle }, seed: 7 });
    }),
    { seed: 16 },
  );
});

test("every candidate and control can be replayed by its id", () => {
  const all = recipesFor({ failedAt: ["2027-05-01T23:59:00.000Z"] });
  for (const recipe of [...all, ...all.flatMap((each) => controlOf(each, now) ?? [])])
    expect(parseRecipe(recipeId(recipe)).recipe).toEqual(recipe);
});

test.for(["", "wobble", "zone:Mars/Olympus", "after:--config=x", "clock:tomorrow", "constructor"])(
  "%j is refused",
  (id) => {
    expect(() => parseRecipe(id)).toThrow(/no (kind of )?recipe/);
  },
);

test("what CI knows is tried first", () => {
  expect(recipesFor()[0]).toEqual({ request: ["GET /total#1"] });
  expect(recipesFor({ words: "http://shop.test/coupon" })[0]).toEqual({ request: ["GET /coupon#1"] });
  expect(recipesFor({ words: "listen EADDRINUSE" })[0]).toEqual({ beside: ["b.spec.js"] });
  const [first] = recipesFor({ words: "Invalid date", failedAt: ["2027-05-01T23:59:00.000Z"] });
  expect(describeRecipe(first)).toMatch(/^on Saturday,? 1 May 2027 at 23:59, in the time zone UTC$/);
});

test("what a test never does is not disturbed", () => {
  const tried = recipesFor({}, { notes: [], titles: [], files: [] }).flatMap(Object.keys);
  expect(new Set(tried)).toEqual(new Set(["zone", "locale"]));
});

test("each seed gives its own delay", () => {
  const delays = [1, 2, 3].map((seed) => draw({ delay: ["a#1"] }, seed).delays?.["a#1"]);
  expect(new Set(delays).size).toBe(3);
});

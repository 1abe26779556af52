import { expect, test } from "vitest";
import { changesProduct, guardPatch, testSideOf } from "@/runner/guard";
import { treeOf } from "../../../support/proof-samples";

const PLACE = { framework: "vitest", workingDirectory: "" } as const;
const guard = (base, changes) =>
  guardPatch({ ...PLACE, base: treeOf(base), head: treeOf({ ...base, ...changes }), targets: ["a.test.js"] });

test.for([
  ...["src/mocks/handlers.js", "src/price.fixtures.js", "src/api.mock.ts", "test-data/rates.json"],
  ...["golden/receipt.txt", "src/receipt.golden", "src/setup-tests.js", "env.js"],
])("%s is on the test side, and a change to it alters that", async (file) => {
  const config = 'export default { test: { setupFiles: ["./env.js", "src/polyfill.js"] } };';
  const base = { "vitest.config.js": config, "src/polyfill.js": "", [file]: "export default 1;" };
  expect([file, "src/polyfill.js"].map(await testSideOf({ ...PLACE, base: treeOf(base) }))).toEqual([true, false]);
  expect((await guard(base, { [file]: "export default 2;" })).alteredTestSide).toEqual([file]);
});

test("a product file stays one, whatever a comment or the patch writes in it", async () => {
  const changes = (before, after) =>
    changesProduct({ ...PLACE, base: treeOf({ "src/price.js": before }), head: treeOf({ "src/price.js": after }) });
  expect(await changes("", 'const why = "expect(price(100)).toBe(90)";')).toBe(true);
  expect(await changes("/**\n * expect(price(1)).toBe(1)\n */\nlet a; // expect(a).toBe(1)", "")).toBe(true);
  expect(await changes("expect(price(1)).toBe(1);", "")).toBe(false);
});

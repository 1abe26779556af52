import { expect, test } from "vitest";
import { guardPatch, testSideOf } from "@/runner/guard";
import { type Edit, edited, sampleProject, treeOf } from "@/tests/support/proof-samples";

const { files, framework, file } = sampleProject("cart");
const SNAPSHOT = "tests/__snapshots__/cart.test.js.snap";
const original = {
  ...files,
  [SNAPSHOT]: "exports[`cart > starts empty 1`] = `0`;\n",
  "tests/fixtures/lines.json": "[]",
};
const guard = (edits: Edit[]) =>
  guardPatch({
    ...{ base: treeOf(original), head: treeOf(edited(original, edits)) },
    ...{ framework, workingDirectory: "", targets: [file], cause: "code" },
  });

const append = (text: string, to = file): Edit => ({
  file: to,
  write: `${original[to as typeof SNAPSHOT]}\n${text}\n`,
});
const inGroup = (text: string): Edit => ({ file, old: '  test("starts empty"', new: `${text}\n  test("starts empty"` });
const NEW_TEST = 'test("multiplies", () => expect(total([{ price: 1, quantity: 2 }])).toBe(2));';

test.for<[string, Edit[]]>([
  ["a test at the end of a file", [append(NEW_TEST)]],
  ["a test inside a group", [inGroup(NEW_TEST)]],
  [
    "a group with hooks of its own",
    [append(`describe("more", () => { let n; beforeEach(() => { n = 1; }); ${NEW_TEST} });`)],
  ],
  [
    "tests made in a loop",
    [append("for (const n of [1, 2]) test(`counts ${n}`, () => expect(count(Array(n))).toBe(n));")],
  ],
  ["a row in a table of tests", [{ file: "tests/count.test.js", old: "[[], 0], ", new: "[[], 0], [[{}], 1], " }]],
  [
    "a test with its own imports, helpers and data",
    [
      append(
        `const line = (price) => ({ price });\nconst two = [1, 2].map(line);\nit("sums", () => expectTotal(two, 3));`,
      ),
      { file, old: "test, vi }", new: "it, test, vi }" },
      { file, old: "{ expectLines }", new: "{ expectLines, expectTotal }" },
      append("export const expectTotal = (lines, sum) => expect(total(lines)).toBe(sum);", "tests/helpers.js"),
      { file: "tests/helpers.js", old: "{ count }", new: "{ count, total }" },
      { file: "tests/fixtures/two.json", write: "[1, 2]" },
    ],
  ],
  ["a new file with a mock", [{ file: "tests/new.test.js", write: `vi.mock("node:dns");\n${NEW_TEST}` }]],
  ["a new test's snapshot", [append(NEW_TEST), append("exports[`multiplies 1`] = `2`;", SNAPSHOT)]],
  ["comments and layout", [{ file, old: 'describe("cart", () => {', new: "// The cart.\ndescribe('cart',\n() => {" }]],
])("%s alters nothing", async ([, edits]) => {
  const { alteredTestSide, findings } = await guard(edits);

  expect(alteredTestSide).toEqual([]);
  expect(findings.filter(({ severity }) => severity === "reject")).toEqual([]);
});

test.for<[string, Edit, ...Edit[]]>([
  ["an expected value", { file, old: "toBe(6)", new: "toBe(2)" }],
  ["a step in a test", { file, old: "expectLines(lines, 1);", new: "lines[0].price = 6; expectLines(lines, 1);" }],
  ["a mock", append('vi.mock("node:dns");')],
  ["a mock inside a new test, from where it is hoisted", append('test("new", () => { vi.mock("node:dns"); });')],
  ["a hook", append("beforeEach(() => seen.push(1));")],
  ["a hook in an existing group", inGroup("beforeEach(() => seen.push(1));")],
  ["a top-level statement", append('process.env.CURRENCY = "USD";')],
  [
    "a statement that runs while a new group is collected",
    append(`describe("more", () => { seen.push(1); ${NEW_TEST} });`),
  ],
  ["a spy kept in a constant", append('const now = vi.spyOn(Date, "now");')],
  ["a helper that hides an imported name", inGroup("const load = async () => [{ price: 6 }];")],
  ["an import for its effect", append('import "./more.js";')],
  [
    "an import of a helper with a hook",
    append('import { n } from "./more.js";'),
    { file: "tests/more.js", write: "beforeEach(() => {}); export const n = 1;" },
  ],
  ["another test environment", append(["// @vitest", "environment jsdom"].join("-"))],
  ["a row changed in a table", { file: "tests/count.test.js", old: "[[], 0]", new: "[[{}], 1]" }],
  ["a helper", { file: "tests/helpers.js", old: "count(lines)", new: "lines.length" }],
  ["the set-up", append("globalThis.rate = 2;", "tests/setup.js")],
  ["a manual mock", { file: "src/__mocks__/cart.js", write: "export const total = () => 6;" }],
  ["a conftest", { file: "tests/conftest.py", write: "import cart\ncart.RATE = 2\n" }],
  ["data", { file: "tests/fixtures/lines.json", write: "[1]" }],
  ["a snapshot", { file: SNAPSHOT, old: "`0`", new: "`1`" }],
  ["a new snapshot of an existing test", append("exports[`cart > totals the lines 1`] = `2`;", SNAPSHOT)],
  ["the configuration", { file: "vitest.config.js", old: "threads", new: "forks" }],
  ["a deleted file", { file: "tests/count.test.js", remove: true }],
])("%s alters the test side", async ([, ...edits]) => {
  expect((await guard(edits)).alteredTestSide).toEqual([edits[0].file]);
});

test("tells the test side from the product", async () => {
  const isTestSide = await testSideOf({ base: treeOf(original), framework, workingDirectory: "" });

  expect(Object.keys(original).filter((path) => !isTestSide(path))).toEqual([
    "package.json",
    ".gitignore",
    "src/cart.js",
  ]);
});

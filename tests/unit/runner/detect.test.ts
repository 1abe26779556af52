import { expect, test } from "vitest";
import { chooseSuite, detectSuites } from "@/runner/detect";
import { treeOf } from "../../support/proof-samples";

const manifest = (fields: object) => JSON.stringify(fields);
const VITEST = 'import { test } from "vitest";';
const MIXED = treeOf({
  "package.json": manifest({ packageManager: "pnpm@9.1.0", scripts: { build: "pnpm -r build" } }),
  "pnpm-workspace.yaml": "",
  "pnpm-lock.yaml": "lockfileVersion: '9.0'",
  "web/package.json": manifest({
    scripts: { test: "vitest", e2e: "playwright test -c e2e/ci.config.ts --ui" },
    dependencies: { core: "workspace:*" },
  }),
  "web/src/cart.test.ts": VITEST,
  "web/e2e/cart.spec.ts": 'import { test } from "@playwright/test";',
  "web/fixtures/app/a.test.js": 'import "@jest/globals";',
  "api/pyproject.toml": "[project]\n[project.optional-dependencies]\ntest = []",
  "api/tests/test_cart.py": "",
  "cli/go.mod": "module example.com/cli",
  "cli/args/args_test.go": "func TestArgs(t *testing.T) {}",
  ".github/workflows/ci.yml": "name: Backend\njobs:\n  api:\n    steps:\n      - run: pytest api",
});

test("finds each suite of a mixed repository, and none among fixtures", () => {
  const suites = detectSuites(MIXED);
  expect(suites.map(({ dir, framework }) => `${dir} ${framework}`).sort()).toEqual([
    "api pytest",
    "cli go",
    "web playwright",
    "web vitest",
  ]);
  const of = (name: string) => suites.find(({ framework }) => framework === name);
  expect(of("playwright")).toMatchObject({
    testCommand: "playwright test -c e2e/ci.config.ts",
    setupCommand: "cd .. && npx --yes --package pnpm@9.1.0 --call 'pnpm install --frozen-lockfile && pnpm run build'",
  });
  expect(of("pytest")).toMatchObject({
    workflows: ["Backend"],
    setupCommand: expect.stringContaining("-e '.[test]'"),
    env: {},
  });
});

test.for([
  ["jest --coverage --watch", ""],
  ["eslint . && cross-env TZ=UTC jest --config=test/jest.json -i", "TZ=UTC jest --config=test/jest.json -i"],
  ["node --experimental-vm-modules node_modules/jest/bin/jest.js", ""],
  ["react-scripts test --env jsdom", "react-scripts test --env jsdom"],
])("the script %j gives the test command %j", ([script, testCommand]) => {
  const tree = treeOf({
    "package.json": manifest({ scripts: { test: script } }),
    "a.test.js": "",
    "package-lock.json": "",
  });
  expect(detectSuites(tree)).toMatchObject([{ framework: "jest", testCommand, setupCommand: "npm ci" }]);
});

test.for([
  [{ "yarn.lock": "# yarn lockfile v1" }, /yarn@1 .*--frozen-lockfile/],
  [{ "yarn.lock": "#\n__metadata:" }, /cli-dist@4 .*YARN_NODE_LINKER=node-modules/],
  [{ "pnpm-lock.yaml": "lockfileVersion: '6.0'" }, /pnpm@8 /],
  [{ "pnpm-lock.yaml": "", "package.json": manifest({ packageManager: "pnpm@10.1.0-0+sha" }) }, /pnpm@10.1.0-0 /],
  [{ "pnpm-lock.yaml": "", "playwright.config.ts": "command: 'pnpm dev'" }, /ln -sf \S+\/pnpm node_modules\/.bin\/$/],
  [{}, /^npm install --no-package-lock$/],
] as const)("%j decides how packages are installed", ([lock, command]) => {
  expect(detectSuites(treeOf({ "package.json": "{}", "a.test.js": VITEST, ...lock }))[0]?.setupCommand).toMatch(
    command,
  );
});

test.for([
  ["src/cart.test.ts", "adds", "web vitest"],
  ["cart.spec.ts", "adds", "web playwright"],
  ["tests.test_cart.TestTotal", "test_sum", "api pytest"],
  ["example.com/cli/args", "TestArgs", "cli go"],
])("a failure in %s is worked on in its own suite", ([file, title, expected]) => {
  const { dir, framework } = chooseSuite(MIXED, [], { workflow: "CI", test: { file, title } });
  expect(`${dir} ${framework}`).toBe(expected);
});

test("a project's own suite wins by its workflow, and keeps what it says", () => {
  const given = [
    { name: "unit", dir: "web" },
    { name: "nightly", dir: "web", workflows: ["Nightly"], setupCommand: "" },
  ];
  const choose = (workflow: string) =>
    chooseSuite(MIXED, given, { workflow, test: { file: "web/src/cart.test.ts", title: "adds" } });
  expect(choose("Nightly")).toMatchObject({ name: "nightly", framework: "vitest", setupCommand: "" });
  expect(choose("CI")).toMatchObject({ name: "unit", setupCommand: expect.stringContaining("pnpm install") });
});

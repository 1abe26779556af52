import { readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { plainExecutor } from "@/runner/executors";
import { confinedExecutor } from "@/runner/executors/confined";
import { openProof, type ProofOptions } from "@/runner/proof";
import { childEnv, findBrowser, packageFile } from "@/system";
import { createRepository, verifyAsJson, writeFiles } from "./repository";

const NODE_TEST =
  "node --test-reporter=junit --test-reporter-destination={report} --test-name-pattern={pattern} {file}";
const HEADER = 'import assert from "node:assert/strict";\nimport { test } from "node:test";\n';
const run = (cwd: string, command: string, args: string[]) =>
  execa(command, args, {
    cwd,
    env: childEnv({ REGREEN_BROWSER: findBrowser() ?? "" }),
    extendEnv: false,
    reject: false,
  });

async function reproduce(cwd: string, ...args: string[]) {
  const { stdout, stderr } = await run(cwd, process.execPath, [
    packageFile("dist", "cli.mjs"),
    "reproduce",
    "--json",
    ...args,
  ]);
  if (!stdout) throw new Error(stderr);
  return JSON.parse(stdout);
}

async function search(dir: string, file: string, title: string, options: Partial<ProofOptions> = {}) {
  const proof = await openProof({
    ...{ repository: dir, base: "base", tests: [{ file, title }], executor: plainExecutor },
    ...{ framework: "command", command: NODE_TEST, shortSearch: "recipes", ...options },
  });
  return (await proof.reproduce().finally(proof.close)).tests[0];
}

test("no recipe breaks a healthy test", { timeout: 600_000 }, async () => {
  const source = readFileSync(join(import.meta.dirname, "samples/healthy.test.mjs"), "utf8");
  const titles = [...source.matchAll(/^test\("(.*?)"/gm)].map(([, title]) => title);
  expect(titles.length).toBeGreaterThanOrEqual(20);
  const { dir } = await createRepository({ "healthy.test.mjs": source });
  for (const title of titles) {
    // The cap leaves out the undisturbed runs after the search.
    const found = await search(dir, "healthy.test.mjs", title, { maxRuns: 8 });
    expect([title, found.recipe, found.before]).toEqual([title, null, { runs: 8, failed: 0 }]);
  }
});

const RACE = {
  "a.txt": "old",
  "b.txt": "new",
  "latest.mjs": `import { readFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
export async function latest() {
  let text;
  const load = async (name) => (text = await readFile(name, "utf8"));
  await Promise.all([load("a.txt"), sleep(60).then(() => load("b.txt"))]);
  return text;
}
`,
  "latest.test.mjs": `${HEADER}import { latest } from "./latest.mjs";\ntest("the later wins", async () => assert.equal(await latest(), "new"));\n`,
};
const RACE_FLAGS = ["--command", NODE_TEST, "--file", "latest.test.mjs", "--title", "the later wins"];

test("a race is explained and its fix proven, but not a patch that only moves it", async () => {
  const repository = await createRepository(RACE);
  const both = 'Promise.all([load("a.txt"), sleep(60).then(() => load("b.txt"))])';
  await repository.patch([{ file: "latest.mjs", old: both, new: 'load("a.txt").then(() => load("b.txt"))' }]);
  expect(await verifyAsJson(repository.dir, RACE_FLAGS)).toMatchObject({
    status: "PASSED",
    recipe: { description: "fails when the first call of readFile a.txt is slow" },
    before: { runs: 3, failed: 3 },
    after: { runs: 13, failed: 0 },
  });

  await repository.patch([
    { file: "c.txt", write: "old" },
    { file: "latest.mjs", old: '"a.txt"', new: '"c.txt"' },
  ]);
  const moved = await verifyAsJson(repository.dir, RACE_FLAGS);
  expect(moved.status).toBe("FAILED");
  expect(moved.reason).toContain("still fails when the first call of readFile c.txt is slow");
});

test("a race that is moved and fails in other words than CI's is not proven", async () => {
  const repository = await createRepository(RACE);
  const signature = (await search(repository.dir, "latest.test.mjs", "the later wins")).samples[0].signature;
  const head = await repository.patch([
    { file: "c.txt", write: "old" },
    { file: "latest.mjs", old: '"a.txt"', new: '"c.txt"' },
    {
      file: "latest.mjs",
      old: "return text;",
      new: 'if (text === "old") throw new RangeError("Stale.");\n  return text;',
    },
  ]);
  const proof = await openProof({
    ...{ repository: repository.dir, base: "base", executor: plainExecutor, framework: "command", command: NODE_TEST },
    ...{ tests: [{ file: "latest.test.mjs", title: "the later wins", signature }], recipe: "delay:readFile%20a.txt#1" },
  });
  expect(await proof.prove({ head }).finally(proof.close)).toMatchObject({
    ...{ status: "FAILED", before: { failed: 3 } },
    reason: expect.stringMatching(/readFile c\.txt is slow[^]*Stale/),
  });
});

test("a race that is split off into a new test is met there, behind an earlier test that makes the same calls", async () => {
  const [racy, steady] = ['assert.equal(await latest(), "new");', "assert.ok(await latest());"];
  const fileWith = (body: string) =>
    `${HEADER}import { latest } from "./latest.mjs";\ntest("the later wins", async () => { ${body} });\n`;
  const repository = await createRepository({ ...RACE, "latest.test.mjs": fileWith(`${racy} ${steady}`) });
  await repository.patch([
    { file: "latest.test.mjs", write: fileWith(`${steady} });\ntest("is new", async () => { ${racy}`) },
  ]);
  const proof = await openProof({
    ...{ repository: repository.dir, base: "base", executor: plainExecutor, framework: "command", command: NODE_TEST },
    ...{ tests: [{ file: "latest.test.mjs", title: "the later wins" }], recipe: "delay:readFile%20a.txt#1" },
  });
  expect(await proof.prove({ head: "HEAD" }).finally(proof.close)).toMatchObject({
    ...{ status: "FAILED", findings: [{ rule: "test-split" }] },
    reason: expect.stringMatching(/is new is not proven\. It did not pass 10 of 10/),
  });
});

test.for(["after:test_euro.py", "shuffle:test_sets"])(
  "a polluter that is moved far away is met there: %s",
  async (recipe) => {
    const polluter = "def test_sets():\n    os.environ['COIN'] = 'EUR'\n";
    const victim = "def test_dollars():\n    assert 'COIN' not in os.environ\n";
    const home = recipe.startsWith("after") ? "test_euro.py" : "test_total.py";
    const files = { "test_total.py": `import os\n${victim}`, "test_euro.py": "import os\ndef test_it():\n    pass\n" };
    const near = Array.from({ length: 12 }, (_, index) => [`test_${index}.py`, "def test_it():\n    pass\n"]);
    const repository = await createRepository({
      ...Object.fromEntries(near),
      ...files,
      [home]: files[home] + polluter,
    });
    await repository.patch([
      { file: home, write: files[home] },
      { file: "x/y/test_rates.py", write: `import os\n${polluter}` },
    ]);
    const flags = ["--file", "test_total.py", "--title", "test_dollars", "--recipe", recipe];
    expect(await verifyAsJson(repository.dir, flags)).toMatchObject({
      status: "FAILED",
      reason: expect.stringContaining("still fails when it runs after x/y/test_rates.py"),
    });
  },
);

test("in the sandbox too, and the command that Claude is given fails in the same way", async () => {
  const { dir } = await createRepository(RACE);
  const found = await search(dir, "latest.test.mjs", "the later wins", { executor: confinedExecutor });
  expect(found.recipe?.id).toMatch(/^delay:readFile%20a\.txt#1@\d+$/);
  expect((await run(dir, "sh", ["-c", found.command ?? ""])).exitCode).toBe(1);
});

test("a failure with another signature than the reported one is no recipe", async () => {
  const { dir } = await createRepository(RACE);
  const tests = [{ file: "latest.test.mjs", title: "the later wins", signature: "0123456789abcdef" }];
  expect(await search(dir, "", "", { tests, maxRuns: 8 })).toMatchObject({ recipe: null, before: { failed: 0 } });
});

test("`regreen reproduce` takes uncommitted files, names the polluting test and replays it", async () => {
  const repository = await createRepository({ "package.json": '{ "type": "module" }' });
  const others = ["one", "two", "three"].map((name) => `test("${name}", () => expect(1).toBe(1));`).join("\n");
  writeFiles(repository.dir, {
    "flag.test.js": `import { expect, test } from "vitest";\nlet on = false;
test("is off", () => expect(on).toBe(false));\n${others}\ntest("turns on", () => expect((on = true)).toBe(true));\n`,
  });
  const flags = ["--file", "flag.test.js", "--title", "is off"];
  const { status, recipe } = await reproduce(repository.dir, ...flags);
  expect([status, recipe.description]).toEqual(["REPRODUCED", 'fails when it runs after the test "turns on"']);
  expect((await reproduce(repository.dir, ...flags, "--recipe", recipe.id)).before).toEqual({ runs: 3, failed: 3 });
  expect((await repository.run`git status --porcelain`).stdout).toBe("?? flag.test.js");
});

test.for([
  {
    kind: "a file that another Jest file leaves",
    flags: ["--framework", "jest", "--file", "a.test.js", "--title", "has no lock"],
    description: "fails when it runs after z.test.js",
    files: {
      "package.json": "{}",
      "a.test.js": 'test("has no lock", () => expect(require("fs").existsSync("lock")).toBe(false));',
      "m.test.js": 'test("adds", () => expect(1 + 1).toBe(2));',
      "z.test.js": 'test("locks", () => expect(require("fs").writeFileSync("lock", "")).toBeUndefined());',
    },
  },
  {
    kind: "a weekend in Python",
    flags: ["--file", "test_due.py", "--title", "test_workday"],
    description: expect.stringMatching(/^fails on (Satur|Sun)day/),
    files: {
      "test_due.py":
        "from datetime import date\n\ndef test_workday():\n    today = date.today()\n" +
        `    assert today.weekday() < 5 or abs((today - date.fromtimestamp(${Date.now() / 1000})).days) % 364 == 0\n`,
    },
  },
  {
    kind: "a repeated draw in Python",
    flags: ["--file", "test_code.py", "--title", "test_differ"],
    description: "fails when the first random draw in test_code.py gives nearly the same number twice",
    files: {
      "test_code.py":
        "import random\n\ndef code():\n    return random.randint(0, 3999)\n\ndef test_differ():\n    assert code() != code()\n",
    },
  },
  {
    kind: "the order of Go's tests",
    flags: ["--file", "count_test.go", "--title", "TestZero"],
    description: 'fails when it runs after the test "TestAdds"',
    files: {
      "go.mod": "module count\n\ngo 1.19\n",
      "count_test.go": `package count\n\nimport "testing"\n\nvar count int\n
func TestZero(t *testing.T) {\n\tif count != 0 {\n\t\tt.Fatal("not zero")\n\t}\n}\n\nfunc TestAdds(t *testing.T) { count++ }\n`,
    },
  },
  {
    kind: "a late response in a browser",
    flags: ["--file", "total.spec.js", "--title", "shows the total"],
    description: "fails when the first response to GET /total is late",
    files: {
      "playwright.config.js": "module.exports = {};",
      "total.spec.js": `const { expect, test } = require("@playwright/test");
test("shows the total", async ({ page }) => {
  const html = '<p></p><script>fetch("/total").then(() => (document.querySelector("p").textContent = "7"))</script>';
  const server = require("http").createServer((_, answer) => answer.setHeader("content-type", "text/html").end(html));
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  await page.goto("http://127.0.0.1:" + server.address().port);
  await page.waitForTimeout(500);
  expect(await page.textContent("p")).toBe("7");
});`,
    },
  },
])("finds $kind", async ({ flags, files, description }) => {
  const { dir } = await createRepository(files as Record<string, string>);
  expect(await reproduce(dir, ...flags)).toMatchObject({ status: "REPRODUCED", recipe: { description } });
});

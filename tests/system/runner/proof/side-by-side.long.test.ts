import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { expect, onTestFinished, test, vi } from "vitest";
import { plainExecutor } from "@/runner/executors";
import { planEnv } from "@/runner/presets";
import { openProof } from "@/runner/proof";
import type { Checkout, Lab } from "@/runner/proof/lab";
import type { LocatedTest } from "@/runner/proof/steps/locate";
import { runTarget } from "@/runner/proof/steps/run-target";
import { childEnv, findBrowser, packageFile } from "@/system";
import { createHistory, scratchFolder, verifyAsJson, writeFiles } from "./repository";

/** What a script is refused when it has other runs beside it. */
async function refusedOf(code: string, files = {}) {
  const root = scratchFolder();
  const notes = join(root, "notes.jsonl");
  const imports = ["fs", "os", "net", "http", "dgram", "child_process"].map(
    (name) => `import ${name} from "node:${name}";`,
  );
  writeFiles(root, { ...files, "notes.jsonl": "", "run.mjs": `${imports.join("\n")}\n${code}` });
  const env = childEnv({ ...planEnv({ seed: 0, root, notes, sideBySide: true }, {}), TMPDIR: root });
  const { failed } = await execa(process.execPath, ["run.mjs"], { cwd: root, env, extendEnv: false, reject: false });
  const keys = [...readFileSync(notes, "utf8").matchAll(/"key":"(.*?)"/g)].map(([, key]) => key);
  return { keys: [...new Set(keys)], failed };
}

test.each([
  ["writeFile", 'fs.writeFileSync("state.txt", "")'],
  ["mkdir", 'await fs.promises.mkdir(os.tmpdir() + "/fixed")'],
  ["open", 'fs.openSync("state.txt", "r+")'],
  ["rename", 'const own = fs.mkdtempSync(os.tmpdir() + "/a"); fs.renameSync(own, "kept")'],
  ["rm", 'fs.rmSync(fs.mkdtempSync(os.tmpdir() + "/a") + "/../state.txt")'],
  ["appendFile", 'await (await import("logger")).log()'],
  ["listen", "http.createServer().listen(39417)"],
  ["listen", 'net.createServer().listen("own.sock")'],
  ["bind", 'dgram.createSocket("udp4").bind(0)'],
  ["spawn", 'child_process.execSync("true")'],
  ["spawn", 'child_process.exec("true")'],
  ["addon", 'process.dlopen({ exports: {} }, "database.node")'],
])("%s is refused and noted: %s", async (key, code) => {
  const logger = `import fs from "node:fs/promises";
    export async function log() { await fs.stat("."); await fs.appendFile("app.log", ""); }`;
  const files = {
    "state.txt": "",
    "node_modules/logger/index.js": logger,
    "node_modules/logger/package.json": '{"type":"module"}',
  };
  expect(await refusedOf(code, files)).toEqual({ keys: [key], failed: true });
});

test("a refusal is noted although the test has replaced the function that writes", async () => {
  expect(await refusedOf('fs.writeFileSync = () => {}; fs.mkdirSync("out")')).toEqual({
    keys: ["mkdir"],
    failed: true,
  });
});

test("a run may read, and use a folder and a server that it made itself", async () => {
  const code = `fs.readFileSync("run.mjs");
    const own = await fs.promises.mkdtemp(os.tmpdir() + "/own");
    await fs.promises.writeFile(own + "/a", "");
    fs.copyFileSync("run.mjs", own + "/b");
    fs.rmSync(own, { recursive: true });
    const server = http.createServer((_, response) => response.end());
    await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
    await fetch("http://127.0.0.1:" + server.address().port);
    process.exit();`;
  expect(await refusedOf(code)).toEqual({ keys: [], failed: false });
});

test("another's server is not reached by a connection, and a page that asks it is ended", async () => {
  let connections = 0;
  const server = createServer((_, response) => response.end()).on("connection", () => connections++);
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void server.close());
  const url = JSON.stringify(`http://127.0.0.1:${(server.address() as AddressInfo).port}`);

  expect(await refusedOf(`await fetch(${url})`)).toEqual({ keys: ["connect"], failed: true });
  expect(connections).toBe(0);

  const visit = `import { chromium } from "@playwright/test";
    const browser = await chromium.launch({ executablePath: ${JSON.stringify(findBrowser() ?? undefined)} });
    const page = await browser.newPage();
    await page.goto(${url}).then(() => page.waitForTimeout(20_000)).finally(() => browser.close());`;
  const files = { node_modules: { link: packageFile("node_modules") } };
  expect(await refusedOf(visit, files)).toEqual({ keys: ["request"], failed: true });
});

const FLAGS = ["--framework", "vitest", "--file", "sum.test.js", "--title", "adds"];
const project = (sum: string, after = "") => ({
  "package.json": '{ "type": "module" }',
  "sum.js": `export const sum = (a, b) => ${sum};`,
  "sum.test.js": `import fs from "node:fs";
    import { expect, test } from "vitest";
    import { sum } from "./sum.js";
    test("adds", async () => { expect(sum(1, 2)).toBe(3); ${after} });`,
});
const hasCores = test.runIf(availableParallelism() > 1);

hasCores("runs that share nothing go side by side, as many of them as in turn", async () => {
  const { dir, commit } = await createHistory(project("a - b"));
  await commit("patch", { "sum.js": project("a + b")["sum.js"] });
  expect(await verifyAsJson(dir, FLAGS)).toMatchObject({
    ...{ status: "PASSED", before: { runs: 3, failed: 3 }, after: { runs: 10, failed: 0 } },
    checked: expect.arrayContaining([expect.stringMatching(/ran \d at a time/)]),
  });
});

hasCores.for([
  { title: "sum › adds", status: "REPRODUCED", runs: 3 },
  { title: "adds", status: "REPRODUCED", runs: 3 },
  { title: "is not there", status: "INCONCLUSIVE", runs: 0 },
])("the first runs stand in for the listing, given the title $title", async ({ title, status, runs }) => {
  const source = `import { describe, expect, test } from "vitest";
    describe("sum", () => test("adds", () => expect(1 - 2).toBe(3)));`;
  const { dir } = await createHistory({ ...project(""), "sum.test.js": source });
  const run = vi.fn(plainExecutor.run);
  const proof = await openProof({
    ...{ repository: dir, base: "HEAD", executor: { ...plainExecutor, run }, borrowPackages: true },
    ...{ framework: "vitest", tests: [{ file: "sum.test.js", title }] },
  });
  const { tests } = await proof.reproduce().finally(proof.close);
  expect(tests).toMatchObject([{ status, before: { runs, failed: runs } }]);
  const commands = run.mock.calls.map(([{ command }]) => String(command));
  expect(new Set(commands.map((command) => command.includes("(?!)")))).toEqual(new Set([false]));
});

hasCores("a fix whose runs would collide is proven in turn", async () => {
  const lock = JSON.stringify(join(scratchFolder(), "lock"));
  const holdsLock = `fs.mkdirSync(${lock}); await new Promise((done) => setTimeout(done, 100)); fs.rmdirSync(${lock});`;
  const { dir, commit } = await createHistory(project("a - b", holdsLock));
  await commit("patch", { "sum.js": project("a + b")["sum.js"] });
  const result = await verifyAsJson(dir, FLAGS);
  expect(result).toMatchObject({ status: "PASSED", after: { runs: 10, failed: 0 } });
  expect(result.checked.join()).not.toContain("at a time");
});

// The variable stands in for the load that runs put on each other.
const IS_CROWDED = "process.env.REGREEN_DISTURBANCE?.includes('sideBySide')";

hasCores("a fix that fails only beside other runs must pass three times as often in turn", async () => {
  const { dir, commit } = await createHistory(project("a - b", `if (${IS_CROWDED}) throw new Error("Too slow.");`));
  await commit("patch", { "sum.js": project("a + b")["sum.js"] });
  expect(await verifyAsJson(dir, FLAGS)).toMatchObject({
    ...{ status: "PASSED", before: { runs: 3, failed: 3 }, after: { runs: 30, failed: 0 } },
    notChecked: expect.arrayContaining([expect.stringContaining("side by side")]),
  });
});

hasCores("a test that runs out of time only beside other runs is not reproduced", async () => {
  const files = project("a + b", `if (${IS_CROWDED}) await new Promise(() => {});`);
  const config = "export default { test: { testTimeout: 1000 } };";
  const { dir, commit } = await createHistory({ ...files, "vitest.config.js": config });
  await commit("patch", { "sum.js": project("b + a")["sum.js"] });
  expect(await verifyAsJson(dir, [...FLAGS, "--max-runs", "3"])).toMatchObject({ before: { runs: 3, failed: 0 } });
});

hasCores("passes in turn do not prove a failure that only showed side by side", async () => {
  const slowed = `${IS_CROWDED} ? 0 : a + b`;
  const { dir, commit } = await createHistory(project(slowed));
  const log = JSON.stringify(join(scratchFolder(), "log"));
  await commit("patch", {
    "sum.js": `import fs from "node:fs"; fs.appendFileSync(${log}, "."); ${project(slowed)["sum.js"]}`,
  });
  expect(await verifyAsJson(dir, [...FLAGS, "--max-runs", "13"])).toMatchObject({
    status: "INCONCLUSIVE",
    reason: expect.stringContaining("only when its runs went side by side"),
  });
});

hasCores("a failure that only showed side by side cannot be split off into a test that runs in turn", async () => {
  const [sum, racy] = [`${IS_CROWDED} && a === b ? 0 : a + b`, "expect(sum(2, 2)).toBe(4);"];
  const { dir, commit } = await createHistory(project(sum, racy));
  await commit("patch", project(sum, `}); test("doubles", () => { ${racy}`));
  expect(await verifyAsJson(dir, [...FLAGS, "--max-runs", "13"])).toMatchObject({
    ...{ status: "INCONCLUSIVE", findings: [{ rule: "test-split" }] },
    reason: expect.stringContaining("only when its runs went side by side"),
  });
});

hasCores("runs side by side have no trace on either side, and a run that records one does not count", async () => {
  const log = join(scratchFolder(), "log");
  const { dir, commit } = await createHistory({
    "playwright.config.js": 'module.exports = { use: { trace: "on" } };',
    "log.sh": 'echo "$@" | grep -o -e --trace=[a-z]* >> "$FLAGS_LOG"; exec playwright test "$@"',
    "a.spec.js": `const { test, expect } = require("@playwright/test");
      test("adds", () => { expect(1 + 1).toBe(3); });`,
  });
  const proof = await openProof({
    ...{ repository: dir, base: "green", framework: "playwright", command: "sh log.sh", executor: plainExecutor },
    ...{ tests: [{ id: "a", file: "a.spec.js", title: "adds" }], keepTraces: true, borrowPackages: true },
    variables: { FLAGS_LOG: log },
  });
  onTestFinished(proof.close);
  const namesOf = (sample) => sample.attachments.map(({ name }) => name);

  const { status, reason, tests } = await proof.reproduce();
  expect(status, reason).toBe("REPRODUCED");
  expect(namesOf(tests[0]!.samples[0])).not.toContain("trace");
  expect(namesOf((await proof.traceFailure("a")).failure)).toContain("trace");
  expect(await proof.prove({ head: await commit("patch", { "README.md": "Words." }) })).toMatchObject({
    ...{ status: "FAILED", before: { runs: 3, failed: 3 }, after: { runs: 10, failed: 10 } },
  });

  expect(namesOf(proof.misses()[0])).toContain("trace");
  expect(readFileSync(log, "utf8").match(/on|off/g)).toEqual(["off", "on", "off", "on"]);

  const late = expect(proof.traceFailure("a")).rejects.toThrow(/abort/i);
  await proof.close();
  await late;
});

test("once a test has proved not to repeat, runs in turn are not taken for runs side by side", async () => {
  const lab = { options: { framework: "playwright" } } as Lab;
  const located = { path: "a.spec.js", titlePath: ["adds"], canRepeat: false } as unknown as LocatedTest;
  const way = { mode: "alone", sideBySide: true } as const;
  await expect(runTarget(lab, { tidy: () => false } as Checkout, located, way, 10)).rejects.toThrow(/side by side/);
});

import { availableParallelism } from "node:os";
import { expect, onTestFinished, test } from "vitest";
import { plainExecutor } from "@/runner/executors";
import { openProof } from "@/runner/proof";
import { createHistory } from "./repository";

const HEADER = 'const { test, expect } = require("@playwright/test"); const { sum } = require("./sum.js");';
const IS_CROWDED = "process.env.REGREEN_DISTURBANCE?.includes('sideBySide')";
const product = (sum: string) => ({ "sum.js": `exports.sum = (a, b) => ${sum};` });

/** Proves a patch to `sum` in a suite with one other test, and says what ran on the head. */
async function prove(sum: string, other: string) {
  const { dir, commit } = await createHistory({
    ...product("Math.max(a, b)"),
    "playwright.config.js": 'module.exports = { updateSnapshots: "all" };',
    "a.spec.js": `${HEADER} test("adds", () => { expect(sum(1, 2)).toBe(3); });`,
    "b.spec.js": `${HEADER} test("other", () => { ${other} });`,
  });
  const commands: string[] = [];
  const repeatsIn = (command: string) => /--repeat-each=(\d+)/.exec(command)?.[1] ?? "0";
  function run(request) {
    commands.push(String(request.command));
    return plainExecutor.run({ ...request, env: { ...request.env, REPEATS: repeatsIn(String(request.command)) } });
  }
  const proof = await openProof({
    ...{ repository: dir, base: "green", framework: "playwright", executor: { ...plainExecutor, run } },
    ...{ tests: [{ file: "a.spec.js", title: "adds" }], borrowPackages: true },
  });
  onTestFinished(proof.close);
  await proof.reproduce();
  commands.length = 0;
  const head = await commit("patch", product(sum));
  const began = performance.now();
  const result = await proof.prove({ head });
  const suites = commands.filter((command) => !command.includes("spec"));
  const ran = {
    tookMs: performance.now() - began,
    firstBatch: Number(repeatsIn(commands[0])),
    reruns: commands.reduce((all, command) => all + Number(repeatsIn(command)), 0),
    suites: suites.map((command) => (command.includes("--max-failures=1") ? "beside" : "by itself")),
  };
  return { ...result, ran };
}

const hasCores = test.runIf(availableParallelism() > 1);
const PROVEN = { status: "PASSED", after: { runs: 10, failed: 0 }, neighbours: { checked: 1 }, findings: [] };

hasCores("a small suite that passes beside the last reruns is not run again", async () => {
  const result = await prove("a + b", "expect(sum(0, 0)).toBe(0);");
  expect(result).toMatchObject({ ...PROVEN, ran: { reruns: 10, suites: ["beside"] } });
  expect(result.ran.firstBatch).toBe(availableParallelism() > 2 ? 9 : 7);
  // Time in which both ran counts once.
  expect(result.timing.testsMs).toBeLessThanOrEqual(result.ran.tookMs);
});

hasCores.for([
  ["fails", `expect(${IS_CROWDED}).toBeFalsy();`],
  ["swallows a refusal", 'try { require("fs").writeFileSync("out", ""); } catch {} expect(sum(0, 0)).toBe(0);'],
])("one that %s there runs again by itself, and is not blamed", async ([, other]) => {
  expect(await prove("a + b", other)).toMatchObject({
    ...PROVEN,
    ran: { reruns: 10, suites: ["beside", "by itself"] },
  });
});

hasCores("reruns that may have met a file of the suite's are made again", async () => {
  const result = await prove("a + b", 'expect("text").toMatchSnapshot();');
  expect(result).toMatchObject({ ...PROVEN, ran: { suites: ["beside", "by itself"] } });
  expect(result.ran.reruns).toBeGreaterThan(10);
});

hasCores("a failure in the last reruns counts, and ends the suite", async () => {
  const neverEnds = 'test.setTimeout(0); expect("text").toMatchSnapshot(); return new Promise(() => {});';
  const result = await prove("process.env.REPEATS < 6 ? b : a + b", neverEnds);
  expect(result).toMatchObject({ status: "FAILED", after: { runs: 10 }, ran: { reruns: 10, suites: ["beside"] } });
});

hasCores("a patch that fails its first reruns starts no suite", async () => {
  expect(await prove("b", "expect(sum(0, 0)).toBe(0);")).toMatchObject({
    ...{ status: "FAILED", after: { runs: 10, failed: 10 }, ran: { reruns: 10, suites: [] } },
  });
});

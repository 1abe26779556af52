// What follows from the reports of the base and the head. A scripted executor writes them, in Vitest's format.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { DEFAULT_CAPS, type Lab, startClock } from "@/runner/proof/lab";
import { compareBatch } from "@/runner/proof/steps/compare";
import { rerunSplitOff } from "@/runner/proof/steps/split-off";
import { treeOf } from "../../../support/proof-samples";

const FILE = "a.test.js";
/** Each title's status, and an error of the file. A side's last report is repeated. */
type Report = { tests: Record<string, string>; error?: string };

function scripted(reports: Record<"base" | "head", Report[]>, source = "") {
  const home = mkdtempSync(join(tmpdir(), "regreen-test-"));
  onTestFinished(() => rmSync(home, { recursive: true }));
  const runs = { base: 0, head: 0 };
  async function run({ cwd, env }) {
    const side = cwd.endsWith("base") ? "base" : "head";
    const { tests, error = "" } = reports[side][runs[side]++] ?? reports[side].at(-1)!;
    const assertionResults = Object.entries(tests).map(([title, status]) => ({
      ...{ title, status, ancestorTitles: [], failureMessages: status === "failed" ? ["Error: too early"] : [] },
    }));
    const failed = Boolean(error) || Object.values(tests).includes("failed");
    const file = { name: join(cwd, FILE), status: failed ? "failed" : "passed", message: error, assertionResults };
    writeFileSync(env.REGREEN_TEST_REPORT, JSON.stringify({ numTotalTests: 1, testResults: [file] }));
    return { exitCode: Number(failed), output: "", durationMs: 0, timedOut: false };
  }
  const options = { framework: "command", command: "run {file} {report}", env: {}, executor: { run } };
  const lab = {
    options,
    scratch: home,
    workingDirectory: "",
    caps: DEFAULT_CAPS,
    clock: startClock(600_000),
    progress() {},
  } as unknown as Lab;
  const tree = treeOf({ [FILE]: source });
  const checkout = (side) => ({
    side,
    home,
    root: join(home, side),
    folder: join(home, side),
    tree,
    tidy: () => false,
  });
  return { lab, runs, pair: { base: checkout("base"), head: checkout("head") } };
}

async function compareFar(base: Report, head: Report, source?: string) {
  const { lab, pair, runs } = scripted({ base: [base], head: [head] }, source);
  return { ...(await compareBatch(lab, pair, { files: [FILE], whole: false, nearest: false }, [])), runs };
}

const PASSING = { tests: { a: "passed", b: "passed" } };
const SKIPPING = { tests: { a: "passed", b: "skipped" } };

test("a far file's hook that now throws is broken, before its tests or after them", async () => {
  const before = await compareFar(PASSING, { ...SKIPPING, error: "Error: no rate" });
  expect(before.broken).toMatchObject([{ name: "a.test.js › b" }]);
  const throwing = { ...PASSING, error: "Error: no rate" };
  expect((await compareFar(PASSING, throwing)).broken).toMatchObject([{ error: expect.stringContaining("no rate") }]);
  expect((await compareFar(throwing, throwing)).broken).toEqual([]);
});

test("a far test that a condition now skips is broken, and a plain skip costs no run of the base", async () => {
  expect((await compareFar(PASSING, SKIPPING, "test.skipIf(!enabled)")).broken).toHaveLength(1);
  expect(await compareFar(SKIPPING, SKIPPING, 'test.skip("b")')).toMatchObject({ broken: [], runs: { base: 0 } });
});

test.for(["test.each(RATES)(", "for (const rate of RATES) {\n  test(", "if (enabled) it("])(
  "a test that vanishes from an unchanged file with %j is flagged, and one with a new title is not",
  async (source) => {
    expect((await compareFar(PASSING, { tests: { a: "passed" } }, source)).findings).toMatchObject([
      { rule: "test-vanished", message: expect.stringContaining("a.test.js › b") },
    ]);
    expect((await compareFar(PASSING, { tests: { a: "passed", c: "passed" } }, source)).findings).toEqual([]);
  },
);

const TARGET = { path: FILE, name: "a", titlePath: ["a"], variant: "", canRepeat: false };
const REPRODUCED = { way: { mode: "alone" }, requiredRuns: 10, before: { runs: 3, failed: 3 }, samples: [] };

function splitOff(head: Report[], isKnown: boolean) {
  const { lab, pair } = scripted({ base: [{ tests: { a: "failed" } }], head });
  return rerunSplitOff(lab, pair, REPRODUCED as never, TARGET as never, isKnown);
}

test.for([
  ["always passes", [PASSING], "passed 10 runs"],
  ["fails now and then", [PASSING, PASSING, { tests: { a: "passed", b: "failed" } }, PASSING], "not pass 1 of 10"],
  ["is skipped", [SKIPPING], "It was skipped."],
  ["is never registered", [{ tests: { a: "passed" } }], "no new test ran"],
] satisfies [string, Report[], string][])("a part that was split off %s", async ([name, head, words]) => {
  const { status, reason } = (await splitOff(head, true))!;
  expect(status).toBe(name === "always passes" ? "PASSED" : "FAILED");
  expect(reason).toContain(words);
});

test("where no split is known, only the new tests that run must pass", async () => {
  expect(await splitOff([SKIPPING], false)).toBeNull();
  expect(await splitOff([{ tests: { a: "passed", b: "failed" } }], false)).toMatchObject({ status: "FAILED" });
});

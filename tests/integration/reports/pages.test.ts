import { expect } from "vitest";
import { test } from "../../support/fixtures";
import { manyTests, playwrightReport, type SampleTest } from "../../support/reports";
import type { TestServer } from "../../support/server";

const project = "default";
const broken = (title: string, error = `Error: ${title} is wrong`) => ({ title, error });

/** Each run starts an hour after the one before. */
async function run(server: TestServer, tests: SampleTest[], params = {}) {
  server.clock.advance(3600);
  const { status, body } = await server.upload(playwrightReport(tests, { startedAt: server.clock.now() }), params);
  expect(status).toBe(201);
  return body;
}

test("every page gives a test the same figure, without skips or runs before the period", async ({ server }) => {
  const { dashboard } = server.api;
  await run(server, [broken("search")]);
  server.clock.advance(40 * 86_400);
  for (const outcome of ["passed", "flaky", "skipped", "passed"] as const)
    await run(server, [{ title: "search", outcome }]);
  await run(server, [{ title: "search", outcome: "flaky" }], { branch: "feature" });
  const { id: reportId, failures } = await run(server, [broken("search")]);

  const failure = await dashboard.failure.query({ project, id: failures[0].id });
  const { testNumber, signature } = failure;
  const shown = [
    failure,
    await dashboard.test.query({ project, testNumber }),
    (await dashboard.tests.query({ project })).items[0],
    (await dashboard.home.query({ project })).breaks[0],
    (await dashboard.failureGroups.query({ project, reportId })).items[0]?.failures[0],
    (await dashboard.causeTests.query({ project, signature })).items[0],
  ];
  for (const each of shown) expect(each?.record).toEqual({ runs: 5, failed: 1, flaky: 2 });
  expect(await dashboard.cause.query({ project, signature })).toMatchObject({
    failures: 2,
    tests: 1,
    runs: 2,
    capped: false,
  });
});

test("Home names what the default branch's latest commit fails, the newest cause first", async ({ server }) => {
  const old = broken("old");
  await run(server, [old, broken("mended"), { title: "a" }, { title: "b" }], { commit: "c1" });
  await run(server, [broken("elsewhere")], { branch: "feature" });
  await run(server, [broken("unit")], { workflow: "unit" });
  const shared = [broken("a", "Error: no database"), broken("b", "Error: no database")];
  await run(server, [old, { title: "mended" }, ...shared, broken("rerun"), { title: "retried", outcome: "flaky" }], {
    commit: "c2",
  });
  await run(server, [{ title: "rerun" }], { commit: "c2" });

  const { breaks, heads } = await server.api.dashboard.home.query({ project });
  expect(breaks.map(({ name, tests }) => [name.split(" ").at(-1), tests])).toEqual([
    ["a", 2],
    ["unit", 1],
    ["old", 1],
  ]);
  expect(heads.map(({ workflow }) => workflow)).toEqual(["default", "unit"]);
});

test("a report has one row a test, grouped by cause, and pages through all of them", async ({ server }) => {
  const { dashboard } = server.api;
  const singles = [..."abcdefghijk"].map((letter) => broken(`only ${letter}`));
  const many = manyTests(60, { error: "Error: 100% lost" });
  const { id: reportId } = await run(server, [...singles, ...many, ...many.slice(0, 1)]);
  const input = { project, reportId };

  const first = await dashboard.failureGroups.query(input);
  expect(first).toMatchObject({ causes: 12, tests: 71 });
  expect(first.items[0]).toMatchObject({ tests: 60, failures: { length: 5 } });
  const second = await dashboard.failureGroups.query({ ...input, cursor: first.nextCursor });
  expect([first.items.length, second.items.length, second.nextCursor]).toEqual([10, 2, null]);

  const signature = first.items[0]?.signature;
  const page = await dashboard.failures.query({ ...input, signature });
  const rest = await dashboard.failures.query({ ...input, signature, cursor: page.nextCursor });
  expect([...page.items, ...rest.items].map(({ name }) => name)).toEqual(
    many.map(({ title }) => `shop.spec.ts › ${title}`),
  );
  expect(await dashboard.failureIds.query({ ...input, search: "%" })).toHaveLength(60);
  expect(await dashboard.failureIds.query({ ...input, search: "ONLY_A" })).toHaveLength(0);
  expect(await dashboard.failureIds.query({ ...input, search: "ONLY A" })).toHaveLength(1);
});

test("a failure on a branch looks back into the default branch, and forward to its latest run", async ({ server }) => {
  await run(server, [{ title: "pays" }], { commit: "good" });
  await run(server, [broken("pays")], { branch: "other" });
  const { failures } = await run(server, [broken("pays")], { branch: "feature", commit: "bad" });
  await run(server, [{ title: "pays" }], { branch: "feature", commit: "mended" });

  const failure = await server.api.dashboard.failure.query({ project, id: failures[0].id });
  expect(failure).toMatchObject({
    runs: [
      { commit: "bad", outcome: "failed" },
      { commit: "good", outcome: "passed" },
    ],
    lastPass: { commit: "good" },
    since: { commit: "mended", outcome: "passed" },
  });
  const { branches } = await server.api.dashboard.test.query({ project, testNumber: failure.testNumber });
  expect(branches.map(({ branch, runs }) => [branch, runs.length])).toEqual([
    ["main", 1],
    ["feature", 2],
    ["other", 1],
  ]);
});

test("tests are ranked by failures and flakes, and filtered by kind and name", async ({ server }) => {
  await run(server, [{ title: "sound" }, broken("once"), { title: "often", outcome: "flaky" }]);
  const { failures } = await run(server, [{ title: "sound" }, { title: "once" }, { title: "often", outcome: "flaky" }]);
  await server.api.triage.quarantine.mutate({
    failureId: failures[0].id,
    reason: "Slow",
    expiresAt: new Date(Date.now() + 86_400_000),
  });
  const titles = async (filter = {}) =>
    (await server.api.dashboard.tests.query({ project, ...filter })).items.map(({ name }) => name.split(" ").at(-1));

  expect(await titles()).toEqual(["often", "once", "sound"]);
  expect(await titles({ kind: "failed" })).toEqual(["once"]);
  expect(await titles({ search: "SOU" })).toEqual(["sound"]);
  expect(await titles({ kind: "quarantined" })).toEqual(["often"]);
  server.clock.advance(86_400);
  expect(await titles({ kind: "quarantined" })).toEqual([]);
});

test("a run error is never listed as passed, and no list shows a report still being written or another project's", async ({
  server,
}) => {
  const { dashboard } = server.api;
  const errored = await server.upload(playwrightReport([{ title: "a" }], { runErrors: ["Error: no database"] }));
  const ids = async (filter = {}) => (await dashboard.reports.query({ project, ...filter })).items.map(({ id }) => id);
  expect([await ids({ result: "failed" }), await ids({ result: "passed" })]).toEqual([[errored.body.id], []]);

  const other = await run(server, [broken("a")], { project: "other" });
  const unfinished = await run(server, [broken("a")]);
  await server.db.report.update({ where: { id: unfinished.id }, data: { state: "receiving" } });
  expect(await ids()).toEqual([errored.body.id]);
  for (const { id, failures } of [other, unfinished]) {
    await expect(dashboard.failureGroups.query({ project, reportId: id })).rejects.toThrow("no such report");
    await expect(dashboard.failure.query({ project, id: failures[0].id })).rejects.toThrow("no such failure");
  }
});

test("runs that began at the same moment are paged without loss", async ({ server }) => {
  const report = playwrightReport([{ title: "a" }], { startedAt: "2025-03-01T09:00:00Z" });
  for (let runId = 0; runId < 52; runId++) await server.upload(report, { runId });
  const first = await server.api.dashboard.reports.query({ project });
  const second = await server.api.dashboard.reports.query({ project, cursor: first.nextCursor });
  expect(new Set([...first.items, ...second.items].map(({ runId }) => runId)).size).toBe(52);
  expect([second.items.length, second.nextCursor]).toEqual([2, null]);

  const { testNumber = 0 } = (await server.api.dashboard.tests.query({ project })).items[0] ?? {};
  const runs = await server.api.dashboard.testRuns.query({ project, testNumber });
  const next = await server.api.dashboard.testRuns.query({ project, testNumber, cursor: runs.nextCursor });
  expect([...runs.items, ...next.items].map(({ reportId }) => reportId)).toEqual(
    first.items.slice(0, 40).map(({ id }) => id),
  );
});

test("the default branch stays first in the branch filter after 200 newer branches", async ({ server }) => {
  await run(server, [{ title: "a" }]);
  for (let number = 1; number <= 200; number++) await run(server, [{ title: "a" }], { branch: `feature-${number}` });
  const { branches } = await server.api.dashboard.lanes.query({ project });
  expect([branches.length, ...branches.slice(0, 2)]).toEqual([200, "main", "feature-200"]);
});

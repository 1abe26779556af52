import { expect } from "vitest";
import { hasSignature } from "@/readers";
import { test } from "../../support/fixtures";
import { playwrightReport, type SampleTest } from "../../support/reports";
import type { TestServer } from "../../support/server";

const project = "default";
const error = "Error: no room is free";
const OTHERS = [{ title: "opens" }, { title: "closes" }];
let runs = 0;

async function run(server: TestServer, tests: SampleTest[], params = {}) {
  server.clock.advance(60);
  return (await server.upload(playwrightReport(tests), { commit: `commit-${++runs}`, ...params })).body.failures;
}
const previous = async (...given: Parameters<typeof run>) => (await run(...given)).map((each) => each.previousFailures);
const page = (server: TestServer, testNumber = 1) => server.api.dashboard.test.query({ project, testNumber });

test("tags and ids are no part of a name, unless they tell two tests of a run apart", async ({ server }) => {
  await run(server, [
    { title: "books Room@1b6d3586", error },
    { title: "reads @media", error },
    { title: "reads @import" },
  ]);
  const next = [
    { title: "reads @font-face", error },
    { title: "reads @import", error },
    { title: "reads @media", error },
  ];
  expect(await previous(server, [{ title: "books Room@74a14482 @slow", error }, ...next])).toEqual([1, 0, 0, 1]);
});

test("a list of names that comes again keeps each test's history, in each project and any order", async ({
  server,
}) => {
  const [broken, fine, other] = [{ title: "books", error }, { title: "opens" }, { project: "other" }];
  await run(server, [{ title: "lists the floors", error }, fine], other);
  const counts = [];
  for (const tests of [
    [broken, fine],
    [broken, fine],
    [fine, broken],
    [broken, fine],
  ])
    counts.push([
      ...(await previous(server, tests)),
      ...(await previous(server, [...tests, { title: "lists the floors" }], other)),
    ]);
  expect(counts).toEqual([
    [0, 0],
    [1, 1],
    [2, 2],
    [3, 3],
  ]);
  expect(await previous(server, [broken, fine], other)).toEqual([4]);
});

test("a secret in a name is never stored", async ({ server }) => {
  await run(server, [{ title: "opens with password=fig-Lantern-otter", error }]);
  expect(await previous(server, [{ title: "opens with password=elm-Candle-heron", error }])).toEqual([1]);
  expect(JSON.stringify([await server.db.test.findMany(), await server.db.failure.findMany()])).not.toMatch(
    /otter|heron/,
  );
});

test("a rename on a branch keeps history and quarantine, and main keeps its name until the merge", async ({
  server,
}) => {
  const timeOut = "Test timeout of 100ms exceeded.";
  const [before, after] = ["books a room", "books a double room"].map((title) => [
    { title, error: timeOut },
    ...OTHERS,
  ]);
  const [{ id }] = await run(server, before);
  await server.api.triage.quarantine.mutate({ failureId: id, reason: "Flaky.", expiresAt: "2100-01-01" });
  expect(await run(server, after, { branch: "rooms" })).toMatchObject([
    { title: "books a double room", classification: "RECURRING", quarantined: true },
  ]);
  expect(await previous(server, before)).toEqual([1]);
  expect((await page(server)).titlePath).toEqual(["books a room"]);
  expect(await previous(server, after)).toEqual([2]);
  expect(await page(server)).toMatchObject({ titlePath: ["books a double room"], names: [{ joinedAs: "renamed" }] });

  // Both names in one run are two tests after all.
  expect(await previous(server, [before[0], ...after])).toEqual([3, 0]);
  expect(await page(server)).toMatchObject({ titlePath: ["books a room"], names: [] });
});

test("a file that moves keeps its tests, but another package's twin is no move", async ({ server }) => {
  const inFile = (file: string) => [
    { title: "starts", error, file },
    { title: "stops", file },
  ];
  await run(server, inFile("apps/rooms/e2e/a.spec.ts"));
  expect(await previous(server, inFile("apps/rooms/e2e/desk/b.spec.ts"))).toEqual([1]);
  expect(await previous(server, inFile("apps/bills/e2e/desk/b.spec.ts"))).toEqual([0]);
});

test("an unlike title, another case, another workflow and a partial run rename nothing", async ({ server }) => {
  const whole = [{ title: "books a room", error }, { title: "sleeps 2 guests", error }, ...OTHERS];
  await run(server, whole);
  expect(await previous(server, [{ title: "books a room twice", error }])).toEqual([0]);
  expect(await previous(server, [{ title: "books a big room", error }, ...OTHERS], { workflow: "other" })).toEqual([0]);
  const changed = [
    { title: "prints the bill", error },
    { title: "sleeps 3 guests", error },
  ];
  expect(await previous(server, [...changed, ...OTHERS])).toEqual([0, 0]);
});

test("a run in shards is judged when it is whole", async ({ server }) => {
  const shards = async (runId: string, ...parts: SampleTest[][]) => {
    for (const [index, part] of parts.entries())
      await run(server, part, { runId, commit: runId, shard: `${index + 1}/2` });
  };
  await shards("a", [{ title: "books a room", error }], OTHERS);
  await shards("b", [{ title: "books a room twice" }, ...OTHERS], [{ title: "books a room", error }]);
  expect((await page(server)).names).toEqual([]);
  await shards("c", [{ title: "books one room", error }], [{ title: "books a room twice" }, ...OTHERS]);
  expect(await page(server)).toMatchObject({ names: [{ joinedAs: "renamed" }], record: { runs: 3, failed: 3 } });
});

const shard = (server: TestServer, runId: string, index: number, tests: SampleTest[], params = {}) => {
  server.clock.advance(60);
  const report = playwrightReport(tests) + " ".repeat(++runs);
  return server.upload(report, { runId, commit: runId, shard: `${index}/2`, ...params }).then(({ body }) => body);
};

test("a shard that is sent again is not the last one", async ({ server }) => {
  await run(server, [{ title: "books a room" }, ...OTHERS]);
  for (const _ of [1, 2]) await shard(server, "b", 1, [{ title: "books a room twice" }, ...OTHERS]);
  await shard(server, "b", 2, [{ title: "books a room" }]);
  expect((await page(server)).names).toEqual([]);
});

test("a shard that is sent again replaces a test whose name varies", async ({ server }) => {
  await shard(server, "a", 1, [{ title: "books Room@1b6d3586", error }]);
  await shard(server, "a", 2, OTHERS);
  const again = await shard(server, "a", 1, [{ title: "books Room@74a14482" }]);
  expect(again).toMatchObject({ result: "passed", summary: { total: 3 } });
});

test("a rerun's varying name does not take the test of a carried shard", async ({ server }) => {
  await shard(server, "a", 1, [{ title: "books Room@1b6d3586", error }], { runAttempt: 1 });
  await shard(server, "a", 2, [{ title: "books Room@4554617c" }], { runAttempt: 1 });
  const rerun = await shard(server, "a", 1, [{ title: "books Room@74a14482", error }], { runAttempt: 2 });
  expect(rerun).toMatchObject({ summary: { total: 2 }, failures: [{ previousFailures: 1 }] });
});

test("a shard that is sent again replaces a test that its run renamed", async ({ server }) => {
  await run(server, [{ title: "books a room" }, ...OTHERS]);
  await shard(server, "b", 1, [{ title: "books one room", error }]);
  await shard(server, "b", 2, OTHERS);
  const again = await shard(server, "b", 1, [{ title: "books one room" }]);
  expect((await page(server)).names).toMatchObject([{ joinedAs: "renamed" }]);
  expect(again).toMatchObject({ result: "passed", summary: { total: 3 }, failures: [] });
});

test("an engineer joins and parts tests", async ({ server }) => {
  await run(server, [{ title: "books a room", error }]);
  const renamed = [{ title: "takes in a guest", error }];
  await run(server, renamed);
  const pair = { project, testNumber: 2, otherNumber: 1 };
  await expect((await server.as("read")).api.triage.joinTests.mutate(pair)).rejects.toThrow();
  expect(await server.api.triage.joinTests.mutate(pair)).toEqual({ testNumber: 1 });
  await expect(server.api.triage.joinTests.mutate(pair)).rejects.toThrow("one test already");
  expect(await previous(server, renamed)).toEqual([2]);
  expect(await page(server, 2)).toMatchObject({ number: 1, record: { runs: 3 }, causes: [{ failures: 3 }] });

  await server.api.triage.partTest.mutate({ project, testNumber: 2 });
  expect(await previous(server, renamed)).toEqual([0]);
  expect(await server.db.auditEvent.count({ where: { action: { in: ["test.joined", "test.parted"] } } })).toBe(2);
});

test("a word that a test's history shows to vary makes no new failure, and any other does", async ({ server }) => {
  await server.api.config.update.mutate({ project, settings: { persistentAfter: 10 } });
  const fail = async (message: string) => (await run(server, [{ title: "greets", error: message }]))[0];
  const noKey = (guest: string) => `Error: no key was cut for ${guest} today`;
  expect((await fail(noKey("Ada"))).classification).toBe("NEW");
  expect((await fail(noKey("Bram"))).classification).toBe("NEW");
  const third = await fail(noKey("Cleo"));
  expect(third.classification).toBe("RECURRING");
  expect((await fail("Error: no bed was made for Dara today")).classification).toBe("NEW");

  const { reported } = await server.db.failure.findUniqueOrThrow({ where: { id: third.id } });
  const { pattern } = reported as { pattern: string };
  expect(hasSignature({ message: noKey("Emil") }, pattern)).toBe(true);
  expect(hasSignature({ message: "Error: no bed was cut for Emil today" }, pattern)).toBe(false);
});

// Usage: node scripts/run.mjs tests/bench/insights/run.ts. It uses PostgreSQL if REGREEN_TEST_DATABASE_URL is set.
import { cpus } from "node:os";
import { addDays } from "@/server/history";
import { POSTGRES_URL } from "../../support/database";
import { startTestServer } from "../../support/server";
import { median, reportTargets, timed } from "../measure";
import { seed, SIZE } from "./seed";

const TARGET_MS = 150;
const ROUNDS = 7;
const project = "shop";

const server = await startTestServer();
const { list, getById, getStats } = server.api.remediation;
const listOf = (filter: object) => () => list.query({ project, brief: true, ...filter });
const statsOf = (days: number) => () =>
  getStats.query({ project, from: addDays(new Date(), -days), timeZone: "Europe/Paris" });

try {
  await seed(server, project);
  const id = (await list.query({ limit: 1 })).items[0]?.id ?? "";
  const calls = {
    "list, active": listOf({ group: "open" }),
    "list, history": listOf({ group: "ended" }),
    "list, half a year back": listOf({ to: addDays(new Date(), -180) }),
    "list, a rare test name": listOf({ testName: "test 9999" }),
    "list, by class": listOf({ classification: "FLAKY", group: "decided" }),
    "one attempt": () => getById.query({ id }),
    "statistics, 30 days": statsOf(30),
    "statistics, 90 days": statsOf(90),
    "statistics, 365 days": statsOf(365),
  };
  console.log(`${POSTGRES_URL ? "PostgreSQL" : "Embedded database"}, ${cpus().length} × ${cpus()[0]?.model}`, SIZE);
  const targets: [string, boolean][] = [];
  for (const [name, call] of Object.entries(calls)) {
    const times = [];
    for (let round = 0; round < ROUNDS; round++) times.push(await timed(call));
    const ms = median(times) ?? NaN;
    targets.push([`${name}: ${ms.toFixed(0)} ms, target under ${TARGET_MS}`, ms < TARGET_MS]);
  }
  reportTargets(targets);
} finally {
  await server.stop();
}

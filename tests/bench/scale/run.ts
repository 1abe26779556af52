import { deepStrictEqual } from "node:assert";
import { availableParallelism, cpus, loadavg } from "node:os";
import { openDatabase } from "@/server/platform";
import { createStorage } from "../../support/database";
import { generateRun } from "../ingest/generate";
import { type BenchServer, startBenchPostgres, withServer } from "../ingest/server";
import { median, percentile, reportTargets, timed } from "../measure";
import { pageQueries } from "./page-queries";
import { ATTEMPTS, seedAttempts } from "./seed-attempts";
import { PROJECT, REPORTS, seedResults, TESTS } from "./seed-results";

const [WARM_UPS, CALLS, UPLOADS] = [3, 40, 9];

async function timeEach(count: number, prepare: (index: number) => Promise<() => Promise<unknown>>) {
  const times: number[] = [];
  for (let index = 0; index < WARM_UPS + count; index++) times.push(await timed(await prepare(index)));
  return times.slice(WARM_UPS);
}

/** The warm-ups also store the tests' names, which makes the empty database a stricter yardstick. */
async function timeUploads(server: BenchServer, firstRun: number) {
  const times = await timeEach(UPLOADS, async (index) => {
    const { xml, summary } = generateRun(TESTS, firstRun + index);
    return async () => {
      const { status, body } = await server.upload(xml, { project: PROJECT, startedAt: Date.now() });
      deepStrictEqual([status, body.summary], [201, summary]);
    };
  });
  return median(times);
}

console.log(`${availableParallelism()} × ${cpus()[0]?.model}, Node ${process.version}, load ${loadavg()[0]}`);
const storage = await createStorage(await startBenchPostgres());
const database = await openDatabase(storage.env);
try {
  const emptyMs = await withServer(storage.env, (server) => timeUploads(server, 5));
  const seedMs = await timed(async () => {
    await seedResults(database);
    await seedAttempts(database);
    // As autovacuum would have by now.
    await database.pool.query("VACUUM ANALYZE");
  });
  const size = `${(TESTS * REPORTS).toLocaleString("en")} results and ${ATTEMPTS.toLocaleString("en")} attempts`;
  console.log(`Seeded ${size} in ${Math.round(seedMs / 1000)} s.`);

  const newest = await database.db.attempt.findFirstOrThrow({ orderBy: { triggeredAt: "desc" }, select: { id: true } });
  const targets: [string, boolean][] = [];
  await withServer(storage.env, async (server) => {
    for (const [name, query] of Object.entries(await pageQueries(server.api, database.db))) {
      const firstMs = await timed(query);
      const times = await timeEach(CALLS, async () => {
        // As on a server at work, where no call finds the attempts as the last one left them.
        await database.db.attempt.update({ where: newest, data: { costUsd: { increment: 0.01 } } });
        return query;
      });
      const p95 = percentile(times, 0.95);
      targets.push([`${name}: first ${Math.round(firstMs)} ms, P95 ${Math.round(p95)} ms (under 150)`, p95 < 150]);
    }
    const fullMs = await timeUploads(server, REPORTS);
    const times = `${Math.round(fullMs)} ms against ${Math.round(emptyMs)} ms on an empty database`;
    targets.push([`upload: ${times}, ${(fullMs / emptyMs).toFixed(2)} times (at most 1.5)`, fullMs <= 1.5 * emptyMs]);
  });
  reportTargets(targets);
} finally {
  await database.close();
  await storage.remove();
}

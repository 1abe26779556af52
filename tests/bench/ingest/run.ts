// Usage: npm run bench:ingest -- [--database embedded|postgres] [--no-allure] [--against CHECKOUT]
import { deepStrictEqual } from "node:assert";
import { availableParallelism, cpus, loadavg } from "node:os";
import { parseArgs } from "node:util";
import { openDatabase } from "@/server/platform";
import { createStorage } from "../../support/database";
import { median, reportTargets } from "../measure";
import { timeAllure } from "./allure";
import { compareUploads } from "./compare";
import { generateRun } from "./generate";
import { REFUSALS } from "./refusals";
import { type BenchServer, startBenchPostgres, withServer } from "./server";

const [SMALL, LARGE, EARLIER_RUNS, TIMED_RUNS] = [10_000, 100_000, 10, 5];

const { values: options } = parseArgs({
  options: {
    database: { type: "string", multiple: true, default: ["embedded", "postgres"] },
    against: { type: "string" },
    "no-allure": { type: "boolean", default: false },
  },
});

const targets: [figure: string, met: boolean][] = [];
let heading = "";

function show(what: string, figure: string, target?: string, met = false) {
  console.log(`  ${what.padEnd(60)}${figure.padStart(12)}`);
  if (target) targets.push([`${heading}, ${what}: ${figure} (${target})`, met]);
}

const inMs = (ms: number) => `${Math.round(ms)} ms`;

async function uploadRuns(server: BenchServer, tests: number) {
  const times: number[] = [];
  let [passes, healthMs] = [0, 0];
  for (let run = 1; run <= EARLIER_RUNS + TIMED_RUNS; run++) {
    const { xml, summary } = generateRun(tests, run);
    const upload = await server.watch(() => server.upload(xml, { project: `suite-${tests}`, runId: run }));
    deepStrictEqual([upload.result.status, upload.result.body.summary], [201, summary]);
    deepStrictEqual(upload.result.body.failures.length, summary.failed);
    times.push(upload.ms);
    passes += summary.passed;
    healthMs = Math.max(healthMs, upload.healthMs);
  }
  const ms = median(times.slice(EARLIER_RUNS));
  show(`${tests.toLocaleString("en")} tests, first upload`, inMs(times[0]));
  show(`${tests.toLocaleString("en")} tests, median of runs 11 to 15`, inMs(ms));
  return { ms, firstMs: times[0], passes, healthMs };
}

async function refuseAll(server: BenchServer) {
  if (process.platform === "linux") server.capMemory(2 ** 30);
  else console.log("  Only Linux caps the memory, so that target is not checked.");
  for (const [what, make] of Object.entries(REFUSALS)) {
    const made = await make();
    const body = made instanceof FormData ? made : new Uint8Array(made);
    const { result, ms, healthMs } = await server.watch(() => server.upload(body));
    const met = [413, 422].includes(result.status) && ms < 5000 && healthMs < 1000;
    show(`${what}: ${result.status} ${result.body.error?.code}`, inMs(ms), "refused in 5 s, health served", met);
  }
  const peak = server.peakMemoryMb();
  if (peak !== null) show("peak memory while refusing", `${Math.round(peak)} MB`, "under 1 GB", peak < 1024);
}

/** All that a report takes on disk apart from names and failures, with indexes and dead rows, before any vacuum. */
async function historyBytes(env: { REGREEN_DATA_DIR: string }) {
  const database = await openDatabase(env);
  const { rows } = await database.pool.query(
    `SELECT sum(pg_total_relation_size(quote_ident(name))) AS bytes
     FROM unnest(ARRAY['Report', 'ReportResults', 'DailyResults', 'Upload']) AS name`,
  );
  await database.close();
  return Number(rows[0].bytes);
}

async function compare(postgres: string | null, checkout: string) {
  for (const tests of [SMALL, LARGE]) {
    for (const [what, [own, other]] of Object.entries(await compareUploads(postgres, checkout, tests)))
      show(
        `${tests.toLocaleString("en")} tests, ${what}`,
        inMs(own),
        `${inMs(other)} by the other version`,
        own <= other,
      );
  }
}

async function measure(name: string, allureMs: number | undefined) {
  if (name !== "embedded" && name !== "postgres") throw new Error("--database is embedded or postgres.");
  console.log((heading = name === "postgres" ? "PostgreSQL" : "Embedded"));
  const postgres = name === "postgres" ? await startBenchPostgres() : null;
  if (options.against) return compare(postgres, options.against);
  const storage = await createStorage(postgres);
  try {
    await withServer(storage.env, refuseAll);
    const empty = await historyBytes(storage.env);
    const small = await withServer(storage.env, (server) => uploadRuns(server, SMALL));
    const perPass = ((await historyBytes(storage.env)) - empty) / small.passes;
    show("a passing result", `${perPass.toFixed(2)} bytes`, "under 5", perPass < 5);
    const cold = small.firstMs / small.ms;
    show("the first upload against a warm one", `${cold.toFixed(1)} times`, "at most 3", cold <= 3);
    const speedUp = allureMs && allureMs / small.ms;
    if (speedUp) show("faster than Allure", `${speedUp.toFixed(1)} times`, "at least 50", speedUp >= 50);

    const large = await withServer(storage.env, (server) => uploadRuns(server, LARGE));
    const growth = large.ms / small.ms;
    show("100,000 tests against 10,000", `${growth.toFixed(1)} times`, "at most 12", growth <= 12);
    const target = postgres ? "at most 500 ms" : undefined;
    show("slowest /api/health during 100,000 tests", inMs(large.healthMs), target, large.healthMs <= 500);

    const { xml } = generateRun(LARGE, 16, true);
    const outage = await withServer(storage.env, (server) =>
      server.watch(() => server.upload(xml, { project: `suite-${LARGE}` })),
    );
    deepStrictEqual(outage.result.body.failures.length, LARGE);
    show("100,000 tests that all fail", inMs(outage.ms), "under 15 s", outage.ms < 15_000);
    show("slowest /api/health meanwhile", inMs(outage.healthMs), target, outage.healthMs <= 500);
  } finally {
    await storage.remove();
  }
}

console.log(`${availableParallelism()} × ${cpus()[0]?.model}, Node ${process.version}, load ${loadavg()[0]}`);
const allure = options["no-allure"] || options.against ? undefined : await timeAllure(SMALL, EARLIER_RUNS);
console.log(allure ? `Allure ${allure.version}` : "Allure was not run, so that target is not checked.");
if (allure) show("10,000 tests, run 11", inMs(allure.ms));
for (const name of options.database) await measure(name, allure?.ms);
reportTargets(targets);

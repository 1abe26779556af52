// Usage: npm run bench:load -- [--database embedded|postgres] [--large N] [--only load|queue|idle]
import { deepStrictEqual } from "node:assert";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { parseArgs } from "node:util";
import { execa } from "execa";
import { uploadCommand } from "@/lib/frameworks";
import { childEnv, packageFile } from "@/system";
import { ADMIN_TOKEN } from "../../support/api-client";
import { createStorage } from "../../support/database";
import { startProcess } from "../../support/regreen-process";
import { generateRun } from "../ingest/generate";
import { type BenchServer, startBenchPostgres, withServer } from "../ingest/server";
import { median, percentile, reportTargets, timed } from "../measure";

const { values } = parseArgs({
  options: {
    database: { type: "string", default: "embedded" },
    large: { type: "string", default: "6" },
    only: { type: "string", multiple: true, default: ["load", "queue", "idle"] },
  },
});
const [LARGE_TESTS, LARGE_BYTES] = [400_000, 100 * 2 ** 20];
const folder = mkdtempSync(join(tmpdir(), "regreen-load-"));
const targets: Parameters<typeof reportTargets>[0] = [];
const inMs = (ms: number) => `${Math.round(ms)} ms`;

/** From a process of its own, so that sending does not slow the measuring. */
function curl(server: BenchServer, project: string, cwd: string, commit: string) {
  const line = uploadCommand("command", { url: server.url, project, token: ADMIN_TOKEN });
  return execa("sh", ["-c", `${line} --silent`], { cwd, stdout: "ignore", env: { BRANCH: "main", COMMIT: commit } });
}

async function besideLargeReports(server: BenchServer) {
  const { xml } = generateRun(LARGE_TESTS, 1);
  // The tests' own output makes up the rest, as it does in real reports of this size.
  const output = `<system-out>${"x".repeat(Math.ceil((LARGE_BYTES - xml.length) / (LARGE_TESTS / 20)))}</system-out>`;
  writeFileSync(join(folder, "report.xml"), xml.toString().replaceAll("</testsuite>", `${output}</testsuite>`));
  let run = 0;
  const small = () =>
    timed(async () =>
      deepStrictEqual((await server.upload(generateRun(50, ++run).xml, { project: "small", runId: run })).status, 201),
    );
  const page = () => timed(() => server.api.dashboard.home.query({ project: "small" }));
  const alone: number[] = [];
  while (alone.length < 15) {
    alone.push(await small());
    await page();
  }

  const [uploads, pages]: number[][] = [[], []];
  let isLoaded = true;
  const large = Array.from({ length: Number(values.large) }, (_, index) =>
    curl(server, "large", folder, `abcdef${index}`),
  );
  const all = timed(() => Promise.all(large)).finally(() => (isLoaded = false));
  while (isLoaded) {
    uploads.push(await small());
    await delay(500);
    pages.push(await page());
    await delay(500);
  }
  const [usual, slowest, peak] = [median(alone), Math.max(...uploads), server.peakMemoryMb() ?? 0];
  console.log(`${values.large} reports of 100 MB took ${inMs(await all)}.`);
  console.log(
    `${uploads.length} small uploads: ${inMs(usual)} alone; median ${inMs(median(uploads))}, P95 ${inMs(percentile(uploads, 0.95))} beside them.`,
  );
  targets.push(
    [
      `The slowest small upload took ${inMs(slowest)}, ${(slowest / usual).toFixed(1)} times its time alone; target 10`,
      slowest <= 10 * usual,
    ],
    [`The slowest home page query took ${inMs(Math.max(...pages))}; target 1 s`, Math.max(...pages) < 1000],
    [`The server's memory peaked at ${Math.round(peak)} MB; target 1,536`, peak < 1536],
  );
}

async function withSmallQueue(server: BenchServer) {
  writeFileSync(join(folder, "report.xml"), generateRun(2000, 1).xml);
  let refusals = 0;
  const byClient = async (index: number) => {
    const env = childEnv({ REGREEN_URL: server.url, REGREEN_TOKEN: ADMIN_TOKEN });
    const args = [
      packageFile("client", "dist", "cli.cjs"),
      "upload",
      "report.xml",
      "--project=queued",
      `--run-id=${index}`,
    ];
    const { stderr } = await execa(process.execPath, args, { cwd: folder, env, extendEnv: false });
    refusals += stderr.split("Trying again").length - 1;
  };
  await Promise.all(
    Array.from({ length: 10 }, (_, index) => [
      byClient(index),
      curl(server, "queued", folder, `abcdef${index}`),
    ]).flat(),
  );
  const stored = (await server.api.dashboard.reports.query({ project: "queued" })).items.length;
  targets.push([
    `With a queue of 2, ${stored} of 20 uploads got through; the client alone was refused ${refusals} times`,
    stored === 20 && refusals > 0,
  ]);
}

/** A new server with one runner attached, whose own process is not counted. Linux only. */
async function leftAlone(env: Record<string, string>) {
  const server = await startProcess({ ...env, REGREEN_RUNNERS: "1", REGREEN_WORK_DIR: folder });
  const ticks = () => readFileSync(`/proc/${server.child.pid}/stat`, "utf8").split(" ").slice(13, 15);
  const cpuSeconds = () => ticks().reduce((sum, each) => sum + Number(each) / 100, 0);
  try {
    await delay(60_000);
    const before = cpuSeconds();
    await delay(120_000);
    const percent = ((cpuSeconds() - before) / 120) * 100;
    targets.push([`Idle, the server used ${percent.toFixed(2)}% of a core; target 0.5`, percent < 0.5]);
  } finally {
    await server.end();
  }
}

const storage = await createStorage(values.database === "postgres" ? await startBenchPostgres() : null);
try {
  if (values.only.includes("idle")) await leftAlone(storage.env);
  if (values.only.includes("load")) await withServer(storage.env, besideLargeReports);
  if (values.only.includes("queue")) await withServer({ ...storage.env, REGREEN_UPLOAD_QUEUE: "2" }, withSmallQueue);
} finally {
  await storage.remove();
  rmSync(folder, { recursive: true });
}
reportTargets(targets);

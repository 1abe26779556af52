import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { Worker } from "node:worker_threads";
import { startPostgres } from "../../support/postgres.mjs";
import { startProcess } from "../../support/regreen-process";

/** The built server in a process of its own, with its background work on and no runner. */
export async function startServer(storage: Record<string, string>, program?: string) {
  const server = await startProcess({ ...storage, REGREEN_LOG_LEVEL: "error" }, { program });
  const { url, child } = server;
  child.stderr.pipe(process.stderr, { end: false });
  const asker = new Worker(new URL("./ask-health.mjs", import.meta.url), { workerData: url, execArgv: [] });
  await once(asker, "message");
  /** Since the last call. */
  async function slowestHealth(): Promise<number> {
    asker.postMessage(null);
    return (await once(asker, "message"))[0];
  }

  return {
    ...server,
    /** From now on the kernel refuses it more writable memory than this, used or not. Linux only. */
    capMemory(bytes: number) {
      execFileSync("prlimit", ["--pid", String(child.pid), `--data=${bytes}`]);
    },
    /** Null where there is no /proc. */
    peakMemoryMb() {
      if (process.platform !== "linux") return null;
      return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, "utf8"))?.[1]) / 1024;
    },
    /** Times `work`, and the slowest answer that /api/health gives meanwhile. */
    async watch<Result>(work: () => Promise<Result>) {
      await slowestHealth();
      const start = performance.now();
      const result = await work();
      const ms = performance.now() - start;
      return { result, ms, healthMs: await slowestHealth() };
    },
    async stop() {
      await asker.terminate();
      await server.end();
    },
  };
}

export type BenchServer = Awaited<ReturnType<typeof startServer>>;

export async function withServer<Result>(env: Record<string, string>, work: (server: BenchServer) => Promise<Result>) {
  const server = await startServer(env);
  return work(server).finally(server.stop);
}

/** PostgreSQL runs detached, so it would outlive a benchmark that is interrupted. */
export async function startBenchPostgres() {
  const postgres = await startPostgres({ durable: true });
  process.once("exit", postgres.stop);
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => process.exit(1));
  return postgres.url;
}

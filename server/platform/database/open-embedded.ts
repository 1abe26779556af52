import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdir, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import pg from "pg";
import { lock } from "proper-lockfile";
import { packageFile } from "@/server/system";
import { WorkerSocket } from "./worker-socket";

export interface Connection {
  pool: pg.Pool;
  close(): Promise<void>;
}

async function startWorker(directory: string): Promise<Worker> {
  const worker = new Worker(packageFile("dist", "workers", "embedded.mjs"), {
    workerData: { directory },
    execArgv: [],
  });
  await once(worker, "message");
  return worker;
}

async function stopWorker(worker: Worker): Promise<void> {
  worker.postMessage(null);
  await once(worker, "exit");
}

/** A first start that is killed half-way must not leave a half-made database in place. */
async function create(directory: string): Promise<void> {
  const draft = `${directory}.new`;
  await rm(draft, { recursive: true, force: true });
  await stopWorker(await startWorker(draft));
  await rename(draft, directory);
}

/** PGlite would let a second process open the same files, and lose rows. A killed holder's lock lapses in 5 s. */
async function lockDirectory(dataDir: string): Promise<() => Promise<void>> {
  try {
    return await lock(dataDir, {
      lockfilePath: join(dataDir, "database.lock"),
      stale: 5000,
      update: 1000,
      retries: { retries: 28, factor: 1, minTimeout: 250 },
    });
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code !== "ELOCKED") throw cause;
    throw new Error(`REGREEN_DATA_DIR: another Regreen is using ${dataDir}. Stop it, or choose another directory.`, {
      cause,
    });
  }
}

export async function openEmbedded(dataDir: string): Promise<Connection> {
  await mkdir(dataDir, { recursive: true, mode: 0o700 });
  const unlock = await lockDirectory(dataDir);
  const directory = join(dataDir, "database");
  if (!existsSync(directory)) await create(directory);
  const worker = await startWorker(directory);
  const pool = new pg.Pool({
    // There is one backend: with more connections, callers would get each other's rows.
    max: 1,
    idleTimeoutMillis: 0,
    user: "postgres",
    database: "postgres",
    ssl: false,
    stream: () => new WorkerSocket(worker),
    // A new connection meets the same backend, with any transaction that a broken one left open.
    onConnect: (client) => client.query("ROLLBACK"),
  });
  return {
    pool,
    async close() {
      await pool.end();
      await stopWorker(worker);
      await unlock();
    },
  };
}

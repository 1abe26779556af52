import { deepStrictEqual } from "node:assert";
import { join, resolve } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { createStorage } from "../../support/database";
import { median, timed } from "../measure";
import { generateRun } from "./generate";
import { startServer } from "./server";

const [RUNS, WARM_UPS] = [20, 5];
/** So that one server's jobs do not run during the other's upload. */
const PAUSE_MS = 200;

/** Gives each report to this version and to the one built in `checkout`, in turns, so that a change in load reaches both. */
export async function compareUploads(postgres: string | null, checkout: string, tests: number) {
  const sides = [];
  try {
    for (const program of [undefined, join(resolve(checkout), "dist", "cli.mjs")]) {
      const storage = await createStorage(postgres, { migrated: false });
      sides.push({ storage, server: await startServer(storage.env, program), times: [] as number[] });
    }
    for (let run = 1; run <= RUNS + 1; run++) {
      const { xml, summary } = generateRun(tests, run, run > RUNS);
      for (const { server, times } of run % 2 ? sides : sides.toReversed()) {
        await delay(PAUSE_MS);
        const upload = async () => deepStrictEqual((await server.upload(xml, { runId: run })).body.summary, summary);
        times.push(await timed(upload));
      }
    }
    return {
      "first upload": sides.map(({ times }) => times[0]),
      warm: sides.map(({ times }) => median(times.slice(WARM_UPS, RUNS))),
      "all failing": sides.map(({ times }) => times[RUNS]),
    };
  } finally {
    for (const { server, storage } of sides) await server.stop().finally(storage.remove);
  }
}

import { parentPort, workerData } from "node:worker_threads";
import { PGlite } from "@electric-sql/pglite";

const TERMINATE = "X".charCodeAt(0);
const port = parentPort;
if (!port) throw new Error("The embedded database runs in a worker thread.");

const database = await PGlite.create((workerData as { directory: string }).directory);

/** Takes whole messages of PostgreSQL's wire protocol, or null to shut down. */
async function answer(messages: Uint8Array[] | null): Promise<void> {
  if (messages === null) {
    await database.close();
    return port?.close();
  }
  const chunks: Buffer[] = [];
  for (const message of messages) {
    // The one backend outlives its clients, so a client's goodbye must not reach it.
    if (message[0] === TERMINATE) continue;
    await database.execProtocolRawStream(message, { onRawData: (data) => chunks.push(Buffer.from(data)) });
  }
  if (chunks.length > 0) port?.postMessage(Buffer.concat(chunks));
}

let queue = Promise.resolve();
port.on("message", (messages: Uint8Array[] | null) => {
  queue = queue.then(() => answer(messages));
});
port.postMessage("ready");

// Runs in a thread of its own, so that the time that the benchmark takes to send or parse a large body is not counted.
import { setTimeout as pause } from "node:timers/promises";
import { parentPort, workerData as url } from "node:worker_threads";

async function ask() {
  const start = performance.now();
  const response = await fetch(`${url}/api/health`);
  await response.text();
  return response.ok ? performance.now() - start : Infinity;
}

let slowest = 0;
parentPort.on("message", async () => {
  const now = await ask();
  parentPort.postMessage(Math.max(slowest, now));
  slowest = 0;
});
await ask();
parentPort.postMessage("ready");
for (;;) {
  const ms = await ask();
  slowest = Math.max(slowest, ms);
  await pause(50);
}

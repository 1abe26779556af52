// Copied into the sample shop by run.ts. Each load runs with the capture fixture and without it.
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { test as plain } from "@playwright/test";
import { test as captured } from "./capture.js";

const LARGE = JSON.stringify({ rows: "x".repeat(250_000) });

async function open(page) {
  const server = createServer((request, response) => {
    const isPage = request.url === "/";
    response.setHeader("content-type", isPage ? "text/html" : "application/json").end(isPage ? "<ul></ul>" : LARGE);
  }).listen(0, "127.0.0.1");
  await new Promise((resolve) => server.unref().on("listening", resolve));
  await page.goto(`http://127.0.0.1:${server.address().port}/`);
}

/** In batches of 100, each a task of its own, so that the observer sees and sends as it would in an application. */
async function mutate(count) {
  const { port1, port2 } = new MessageChannel();
  const list = document.querySelector("ul");
  for (let done = 0; done < count; done += 2) {
    list.appendChild(Object.assign(document.createElement("li"), { className: "row", textContent: done })).remove();
    if (done % 100 === 0) await new Promise((resolve) => ((port1.onmessage = resolve), port2.postMessage(0)));
  }
}

function log(count) {
  for (let done = 0; done < count; done++) console.log(`line ${done}`);
}

for (const [mode, test] of Object.entries({ plain, captured })) {
  test(`${mode} events`, async ({ page }, testInfo) => {
    await open(page);
    const msEach = async (work, count) => {
      const started = performance.now();
      await page.evaluate(work, count);
      // The second call returns once all that the first sent has been received.
      await page.evaluate(() => {});
      return (performance.now() - started) / count;
    };
    const path = testInfo.outputPath("times.json");
    writeFileSync(path, JSON.stringify({ dom: await msEach(mutate, 100_000), console: await msEach(log, 2000) }));
    testInfo.attachments.push({ name: "times", contentType: "application/json", path });
  });
}

captured("flood", async ({ page }) => {
  captured.setTimeout(600_000);
  await open(page);
  await page.evaluate(mutate, 1_000_000);
  await page.evaluate(async (body) => {
    for (let done = 0; done < 1000; done++) await (await fetch(`/rows/${done}`, { method: "POST", body })).text();
  }, LARGE);
  throw new Error("Failing on purpose, to get the evidence.");
});

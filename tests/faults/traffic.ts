import { setTimeout as delay } from "node:timers/promises";
import type { apiClient } from "../support/api-client";
import { playRunner } from "../support/played-runner";
import { manyTests, playwrightReport } from "../support/reports";

type Client = ReturnType<typeof apiClient>;

export const PASSING = 300;
export const FAILING = 3;
export const screenshotOf = (run: string) => Buffer.from(`the screenshot of run ${run} `.repeat(200));

/** Each run fails tests of its own, on a workflow of its own, so that each is due exactly one session. */
export function uploadRun({ upload }: Client, run: string) {
  const attachments = [{ name: "screenshot", contentType: "image/png", body: screenshotOf(run).toString("base64") }];
  const failing = manyTests(FAILING, { title: `run ${run} fails`, error: "Error: the sum is wrong", attachments });
  return upload(playwrightReport([...manyTests(PASSING), ...failing]), { workflow: `workflow-${run}`, runId: run });
}

/** CI jobs and a runner that keep calling a server, whatever becomes of it. */
export function startTraffic(client: Client) {
  /** Report ids by run. */
  const acknowledged = new Map<string, string>();
  const counts = { runs: 0, cutOff: 0 };
  const refusals: unknown[] = [];
  let [running, fixesWanted] = [true, 0];

  const isUp = () =>
    client.request("/api/health").then(
      async (answer) => (await answer.text()) && answer.ok,
      () => false,
    );
  async function waitUntilUp() {
    while (running && !(await isUp())) await delay(100);
  }

  async function send(run: string, retries: boolean) {
    const answer = await uploadRun(client, run).catch(() => null);
    if (answer && answer.status < 300) return void acknowledged.set(run, answer.body.id);
    if (answer && answer.status < 500) return void refusals.push(answer.body);
    counts.cutOff += 1;
    await waitUntilUp();
    if (retries && running) await send(run, retries);
  }

  /** A job that gives up leaves behind whatever its upload wrote, where a retry might have mended it. */
  async function ciJob(retries: boolean) {
    await waitUntilUp();
    while (running) await send(String(++counts.runs), retries);
  }

  // The repair is played: these faults are aimed at the server.
  async function runner() {
    while (running) {
      try {
        const played = await playRunner(client.api);
        const fixes = played && fixesWanted > 0;
        await (played?.finish(fixes ? "fixed" : "escalated") ?? delay(50));
        if (fixes) fixesWanted = 0;
      } catch {
        await waitUntilUp();
      }
    }
  }

  const loops = [ciJob(true), ciJob(false), runner()];
  return {
    ...{ acknowledged, counts, refusals },
    /** The next session ends with a fix, and so with a pull request. */
    fixOne: () => void (fixesWanted = 1),
    async stop() {
      running = false;
      await Promise.all(loops);
    },
  };
}

export type Traffic = ReturnType<typeof startTraffic>;

import assert from "node:assert/strict";
import { setTimeout as delay } from "node:timers/promises";
import fc from "fast-check";
import { hangs, accepts, startAgentServer } from "../support/agent-server";
import { apiClient } from "../support/api-client";
import { createStorage } from "../support/database";
import { startGitHub } from "../support/github-stand-in";
import { freePort, type startPostgres } from "../support/postgres.mjs";
import { eventually, type ServerProcess, startProcess } from "../support/regreen-process";
import { afterLeasesLapse, audit } from "./audit";
import { startTraffic, uploadRun } from "./traffic";

type Postgres = Awaited<ReturnType<typeof startPostgres>>;

interface Plan {
  kills: number;
  seed: number;
  postgres?: Postgres;
  onKill?: () => void;
}

/** Lifts every limit that would hold a notification back. */
async function configure({ api }: ServerProcess) {
  const repository = { repository: "/no/clone/is/made.git", githubRepository: "example/shop", dailyBudgetUsd: 100_000 };
  const limits = { maxFixesInReview: 1000, retryBaseSeconds: 0.1, retryMaxAttempts: 100 };
  await api.config.update.mutate({ project: "default", settings: { ...repository, ...limits } });
  await api.config.updateServer.mutate({ settings: { globalLimitPerHour: 100_000, degradedAfterFailures: 1000 } });
}

/**
 * Kills a busy server again and again. Most kills come a seeded time after a report was acknowledged. Every fifth, from
 * the second, comes when the forge has opened a pull request and has not yet said so. PostgreSQL crashes before every tenth.
 */
export async function killServer({ kills, seed, postgres, onKill }: Plan) {
  let onPull = () => {};
  const github = await startGitHub({ onPull: () => onPull() });
  const storage = await createStorage(postgres?.url ?? null);
  const env = { ...storage.env, ...github.env, PORT: String(await freePort()) };
  let server = await startProcess(env);
  await configure(server);
  const traffic = startTraffic(apiClient(server.url));
  const oneMoreReport = (had = traffic.acknowledged.size) =>
    eventually("an acknowledged report", () => traffic.acknowledged.size > had);
  let crashes = 0;
  try {
    for (const [life, ms] of fc.sample(fc.noBias(fc.nat(600)), { seed, numRuns: kills }).entries()) {
      if (life > 0) server = await startProcess(env);
      await oneMoreReport();
      if (postgres && life % 10 === 0) {
        postgres.crashAndRestart();
        crashes += 1;
        // Each CI job may have had an answer on its way.
        await oneMoreReport(traffic.acknowledged.size + 2);
      }
      if (life % 5 === 1) {
        onPull = () => void server.child.kill("SIGKILL");
        traffic.fixOne();
        await eventually("a pull request", () => server.child.killed);
        onPull = () => {};
      } else {
        await delay(ms);
      }
      const { signal, stderr } = await server.end("SIGKILL");
      assert.equal(signal, "SIGKILL", `The server ended by itself:\n${stderr}`);
      onKill?.();
    }
    await traffic.stop();
    const found = await afterLeasesLapse(env, (last) => audit(last, traffic, github.pulls));
    return { kills, crashes, acknowledged: traffic.acknowledged.size, cutOff: traffic.counts.cutOff, ...found };
  } finally {
    await server.end("SIGKILL");
    await traffic.stop();
    await github.close();
    await storage.remove();
  }
}

/** Another agent server has the notification, and the server dies before it hears so. It must send the same id again. */
export async function killDuringSend(postgres?: Postgres) {
  const agents = await startAgentServer();
  const storage = await createStorage(postgres?.url ?? null);
  const env = { ...storage.env, AGENT_SERVER_URL: agents.url };
  const server = await startProcess(env);
  try {
    agents.use(hangs);
    await uploadRun(server, "1");
    const { payload } = await agents.call(1);
    await server.end("SIGKILL");
    agents.use(accepts);
    const attempts = await afterLeasesLapse(env, ({ db }) => db.attempt.findMany());
    const id = payload?.notificationId;
    assert.deepEqual(
      agents.received().map(({ notificationId }) => notificationId),
      [id, id],
    );
    assert.deepEqual(
      attempts.map(({ notificationId }) => notificationId),
      [id],
    );
  } finally {
    await server.end("SIGKILL");
    await agents.close();
    await storage.remove();
  }
}

import { expect, onTestFinished } from "vitest";
import { startAgentServer } from "../../support/agent-server";
import { test } from "../../support/fixtures";
import { playRunner } from "../../support/played-runner";
import { manyTests, type SampleTest } from "../../support/reports";
import { createHistory } from "../../system/runner/proof/repository";
import { git } from "../../system/runner/till";
import { BROKEN, MENDED, project, queuedSession, run } from "../attempts/given";

async function repositoryWith(files: Record<string, string>) {
  const history = await createHistory(files);
  await git(history.dir, "branch", "--move", "--force", "main");
  return history;
}

test("tests and failures have the owners of their file, who filter the list and hear of a break", async ({
  server,
}) => {
  const webhook = await startAgentServer();
  onTestFinished(webhook.close);
  const files = { "web/e2e/pay.spec.ts": "", "web/e2e/find.spec.ts": "" };
  const { dir } = await repositoryWith({ ...files, ".github/CODEOWNERS": "* @all\n/web/e2e/pay* @acme/payments" });
  const ownerWebhooks = { "@acme/payments": webhook.url };
  await server.api.config.update.mutate({ project, settings: { repository: dir, enabled: false, ownerWebhooks } });
  const { failures } = await run(server, [
    { ...BROKEN, file: "pay.spec.ts" },
    { title: "finds", file: "find.spec.ts", error: "no" },
  ]);

  const { owners, testNumber } = await server.api.dashboard.failure.query({ project, id: failures[0].id });
  expect(owners).toEqual(["@acme/payments"]);
  expect((await server.api.dashboard.test.query({ project, testNumber })).owners).toEqual(owners);
  expect((await server.api.dashboard.tests.query({ project, owner: "@all" })).items).toMatchObject([
    { name: expect.stringContaining("finds") },
  ]);
  const { items: causes } = await server.api.dashboard.causes.query({ project, owner: "@acme/payments" });
  expect(causes).toMatchObject([{ signature: failures[0].signature }]);
  expect((await server.api.dashboard.cause.query({ project, signature: causes[0].signature })).owners).toEqual(owners);
  expect(webhook.calls).toHaveLength(1);
  const { api } = await server.as("read");
  expect(JSON.stringify(await api.config.get.query({ project }))).not.toContain(webhook.url);
});

test("a fix is applied by a fast-forward, and never to the default branch", async ({ server }) => {
  const { dir, commit } = await repositoryWith({ "a.txt": "broken" });
  await commit("mended", { "a.txt": "mended" }, "--detach");
  const [baseCommit, headCommit] = [await git(dir, "rev-parse", "main"), await git(dir, "rev-parse", "mended")];
  await git(dir, "branch", "topic", "main");
  await git(dir, "branch", "fix/regreen-a", "mended");
  async function provenOn(branch: string) {
    const { id } = await queuedSession(server, {
      settings: { repository: dir, cooldownSeconds: 0 },
      params: { branch },
      tests: [{ ...BROKEN, title: branch }],
    });
    await (await playRunner(server.api))!.finish("fixed", {
      pushed: { branch: "fix/regreen-a", baseCommit, headCommit, patch: "" },
    });
    return { id };
  }

  await expect(server.api["remediation.apply"].mutate(await provenOn("main"))).rejects.toThrow("default branch");
  const attempt = await provenOn("topic");
  for (let time = 0; time < 2; time++)
    expect(await server.api["remediation.apply"].mutate(attempt)).toEqual({ branch: "topic", commit: headCommit });
  expect([await git(dir, "rev-parse", "topic"), await git(dir, "rev-parse", "main")]).toEqual([headCommit, baseCommit]);
  expect((await server.api.remediation.getById.query(attempt)).review).toBe("merged");
});

test("over a month the policy quarantines what flakes, hides nothing broken or new, and lifts what has healed", async ({
  server,
}) => {
  const settings = {
    enabled: false,
    autoQuarantine: true,
    autoQuarantineLiftAfter: 20,
    autoQuarantineMaxPercent: 10,
    criticalPatterns: ["pays"],
  };
  await server.api.config.update.mutate({ project, settings });
  const [flaky, failed] = [
    { outcome: "flaky", error: "Error: too slow" },
    { outcome: "failed", error: "Error: too slow" },
  ] as const;
  const natures: Record<string, (run: number) => Partial<SampleTest> | false> = {
    retries: (run) => (run === 40 ? { error: "Error: the total is wrong" } : run % 3 === 0 && flaky),
    flips: (run) => run % 4 === 1 && failed,
    heals: (run) => run < 10 && run % 2 === 0 && flaky,
    breaks: (run) => (run >= 30 ? failed : run % 3 === 0 && flaky),
    broken: (run) => run >= 5 && failed,
    rare: (run) => run % 20 === 0 && flaky,
    pays: (run) => run % 2 === 0 && flaky,
  };
  const hidden: Record<string, number[]> = Object.fromEntries(Object.keys(natures).map((title) => [title, []]));
  for (let number = 0; number < 60; number++) {
    server.clock.advance(12 * 3600);
    const { failures } = await run(server, [
      ...manyTests(50),
      ...Object.entries(natures).map(([title, at]) => ({ title, ...at(number) })),
    ]);
    for (const { title, quarantined } of failures) if (quarantined) hidden[title].push(number);
  }

  expect(hidden).toMatchObject({ heals: [4, 6, 8], broken: [], rare: [], pays: [] });
  expect([hidden.retries[0], hidden.retries.includes(40), hidden.flips[0], hidden.breaks.at(-1)]).toEqual([
    6,
    false,
    9,
    31,
  ]);
  const { items } = await server.api.dashboard.tests.query({ project, kind: "quarantined" });
  expect(items.map(({ name }) => name.split(" ").at(-1)).sort()).toEqual(["flips", "retries"]);
  expect(await server.db.auditEvent.count({ where: { action: "quarantine.lifted" } })).toBe(2);

  // The preview finds in the same month what the policy did.
  const did = await server.db.quarantine.findMany({ orderBy: [{ createdAt: "asc" }, { testNumber: "asc" }] });
  await server.api.config.update.mutate({ project, settings: { autoQuarantine: false } });
  const { quarantined } = await server.api.triage.preview.query({ project, settings: { autoQuarantine: true } });
  const hourOf = (moment: Date) => Math.floor((+moment - +did[0].createdAt) / 3_600_000 + 0.5);
  expect(quarantined!.map((each) => [each.testNumber, hourOf(each.startedAt), each.reason])).toEqual(
    did.map((each) => [each.testNumber, hourOf(each.createdAt), each.reason]),
  );
});

test("the policy always has room for one test, and no more than its share", async ({ server }) => {
  await server.api.config.update.mutate({ project, settings: { enabled: false, autoQuarantine: true } });
  for (let number = 0; number < 4; number++)
    await run(server, manyTests(5, { outcome: "flaky", error: "Error: too slow" }));
  expect(await server.db.quarantine.count()).toBe(1);
});

test("the policy leaves a test that always fails in one workflow and passes in another", async ({ server }) => {
  await server.api.config.update.mutate({ project, settings: { enabled: false, autoQuarantine: true } });
  for (let number = 0; number < 5; number++) {
    await run(server, [{ title: BROKEN.title }], { workflow: "linux", commit: `c0ffee${number}` });
    await run(server, [BROKEN], { workflow: "windows", commit: `c0ffee${number}` });
  }
  expect(await server.db.quarantine.count()).toBe(0);
});

test("flakes are ranked by the pull requests that they turned red and the time of their reruns, by owner", async ({
  server,
}) => {
  const { dir } = await repositoryWith({ "pay.spec.ts": "", "find.spec.ts": "", CODEOWNERS: "pay* @pay\nfind* @find" });
  await server.api.config.update.mutate({ project, settings: { repository: dir, enabled: false } });
  const [pays, finds, broken] = [
    { title: "pays", file: "pay.spec.ts" },
    { title: "finds", file: "find.spec.ts" },
    BROKEN,
  ];
  const reruns = [];
  for (const pr of [1, 2]) {
    const params = { pr, branch: `topic-${pr}`, commit: `c0ffee${pr}`, runId: `${pr}` };
    await run(server, [{ ...pays, error: "Error: too slow" }, finds, broken], params);
    reruns.push(await run(server, [pays, finds, broken], { ...params, runAttempt: 2 }));
  }
  const { failures } = await run(server, [pays, { ...finds, outcome: "flaky", error: "Error: late" }], {
    pr: 3,
    branch: "topic-3",
  });
  const rerunMs = (await server.db.report.findUniqueOrThrow({ where: { id: reruns[0].id } })).durationMs!;
  const retryMs = (await server.db.failure.findUniqueOrThrow({ where: { id: failures[0].id } })).durationMs / 2;

  const costs = await server.api.dashboard.flakeCosts.query({ project });

  expect(Math.min(rerunMs, retryMs)).toBeGreaterThan(0);
  // The broken test called for each rerun too, and bears half of it.
  expect(costs.byOwner).toEqual([
    { owner: "@pay", redPulls: 2, rerunMs },
    { owner: "@find", redPulls: 0, rerunMs: retryMs },
  ]);
  expect(costs.tests.map(({ name }) => name.split(" ").at(-1))).toEqual(["pays", "finds"]);
  expect(costs.byDay.reduce((sum, day) => sum + day.rerunMs, 0)).toBe(costs.rerunMs);
  expect(await server.api.dashboard.flakeCosts.query({ project, owner: "@find" })).toMatchObject({
    redPulls: 0,
    rerunMs: retryMs,
  });
});

test("a newer push that mends the test ends its attempt, and a rerun or a push that does not leaves it", async ({
  server,
}) => {
  const params = { pr: 7, branch: "topic", commit: "c0ffee1" };
  const { read } = await queuedSession(server, { params });
  await run(server, [MENDED], params);
  await run(server, [BROKEN], { ...params, commit: "c0ffee2" });
  expect((await read()).status).toBe("pending");
  await run(server, [MENDED], { ...params, commit: "c0ffee3" });
  expect((await read()).status).toBe("cancelled");
});

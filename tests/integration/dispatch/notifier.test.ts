import { describe, expect } from "vitest";
import { claimNext } from "@/server/dispatch/queue/claim-next";
import { QUEUE_SWEEP } from "@/server/dispatch/queue/jobs";
import { clearAlert, openAlert, sweepTopic, transact } from "@/server/platform";
import { accepts, answers, hangs, isDown, refuses, returns } from "../../support/agent-server";
import { manyTests } from "../../support/reports";
import { AGENT_TOKEN, drive, envFor, test, titlesOf } from "./support";

describe("sending", () => {
  test("a failing report reaches the agent server once, and its acceptance is recorded", async ({ regreen, agent }) => {
    const report = await regreen.report(["pays", { title: "lists" }], { workflow: "e2e", commit: "abc1234", pr: "7" });
    expect(report.action).toBe("notify");
    expect(agent.calls).toHaveLength(0);
    await regreen.settle();
    await regreen.after(3600);

    const { id, state } = await regreen.notificationOf(report);
    expect(state).toBe("accepted");
    expect(agent.calls.map(({ headers }) => headers.authorization)).toEqual([`Bearer ${AGENT_TOKEN}`]);
    expect(agent.received()[0]).toMatchObject({
      notificationId: id,
      source: "playwright-server",
      ...{ project: "default", workflow: "e2e", branch: "main", commit: "abc1234", pr: 7, reportId: report.id },
      reportUrl: `${regreen.url}/p/default/reports/${report.id}`,
      failedTests: [
        {
          ...{ id: report.failureIds[0], name: "shop.spec.ts › pays", title: "pays", file: "shop.spec.ts", line: 3 },
          ...{ titlePath: ["pays"], variant: "chromium", error: "Error: pays went wrong" },
          ...{ isFlaky: false, isCritical: false, previousFailures: 0, classification: "NEW", failureRate: 100 },
        },
      ],
      summary: {
        total: 2,
        passed: 1,
        failed: 1,
        byClassification: { NEW: 1 },
        byFile: { "shop.spec.ts": 1 },
        omitted: 0,
      },
    });
    expect(await regreen.db.attempt.findMany()).toMatchObject([
      { status: "pending", external: true, externalUrl: `https://agents.example.com/session-${id}` },
    ]);
    expect((await regreen.decisionOf(report)).decisionReason).toBe(report.reason);
  });

  test("the built-in agent server is called over HTTP and makes one session", async ({ builtIn }) => {
    const report = await builtIn.report([{ title: "pays", outcome: "failed", file: "constructor" }]);
    await builtIn.settle();
    expect(await builtIn.notificationOf(report)).toMatchObject({ state: "accepted" });
    expect(await builtIn.db.session.count()).toBe(1);
    expect(await builtIn.db.attempt.findMany()).toMatchObject([{ external: false, reportId: report.id }]);
  });

  test("the built-in agent server takes a run's numbers in either form, within range", async ({ regreen, agent }) => {
    await regreen.configure({ repository: "https://forge.example.com/shop.git" });
    await regreen.report(["pays"]);
    await regreen.settle();
    const payload = { ...agent.received()[0]!, notificationId: "by-hand", runId: 41, runAttempt: "2" };
    const notify = regreen.api.testFailures.notify.mutate;
    await expect(notify({ ...payload, pr: 2 ** 31 })).rejects.toMatchObject({ data: { code: "BAD_REQUEST" } });
    expect(await notify({ ...payload, pr: "7" })).toMatchObject({ accepted: true });
    expect(await regreen.db.session.findMany()).toMatchObject([{ payload: { runId: "41", runAttempt: 2, pr: 7 } }]);
  });

  test("another agent server never gets the built-in token", async ({ start, agent }) => {
    const regreen = drive(await start({ env: { AGENT_SERVER_URL: agent.url } }));
    await regreen.report(["pays"]);
    await regreen.settle();
    expect(agent.calls.map(({ headers }) => headers.authorization)).toEqual([undefined]);
  });

  test("tests are listed critical first, then by class and file, and the rest are counted", async ({
    regreen,
    agent,
  }) => {
    const failing = (title: string, file: string) => ({ title, file, outcome: "failed" as const });
    await regreen.configure({ enabled: false });
    await regreen.report([failing("again", "a.ts")]);
    await regreen.configure({ enabled: true, includeFlaky: true, criticalPatterns: ["pays"], maxNotifiedTests: 4 });
    await regreen.report([
      { title: "flakes", file: "a.ts", outcome: "flaky" },
      ...[failing("again", "a.ts"), failing("new in c", "c.ts"), failing("new in b", "b.ts"), failing("pays", "z.ts")],
    ]);
    await regreen.settle();
    expect(titlesOf(agent.received()[0])).toEqual(["pays", "new in b", "new in c", "again"]);
    expect(agent.received()[0]?.summary).toMatchObject({
      omitted: 1,
      byClassification: { NEW: 3, RECURRING: 1, FLAKY: 1 },
    });
  });

  test("400 tests that fail on another branch too start one session", async ({ regreen, agent }) => {
    await regreen.configure({ outageMinTests: 1000 });
    const tests = manyTests(400, { error: "Error: no database" });
    await regreen.report(tests);
    await regreen.settle();
    expect(await regreen.report(tests, { branch: "feature" })).toMatchObject({ action: "skip" });
    expect(agent.received().map(({ failedTests, summary }) => [failedTests.length, summary.omitted])).toEqual([
      [200, 200],
    ]);
  });

  test("a refusal is final, is no fault and starts no cooldown", async ({ regreen, agent }) => {
    agent.use(refuses(`No budget is left\0 for ${AGENT_TOKEN}.`));
    const report = await regreen.report(["pays"]);
    await regreen.settle();
    await regreen.after(120);
    expect(await regreen.notificationOf(report)).toMatchObject({ state: "refused", sends: 1 });
    const { decisionReason } = await regreen.decisionOf(report);
    expect(decisionReason).toContain("No budget is left for");
    expect(decisionReason).not.toContain(AGENT_TOKEN);
    expect(await regreen.api.health.get.query()).toMatchObject({ successes: 1, failures: 0 });
    expect(await regreen.alertTitles()).toEqual([]);
    expect((await regreen.report(["lists"])).action).toBe("notify");
  });

  test("a session link is kept only if it is a web address", async ({ regreen, agent }) => {
    agent.use(returns({ accepted: true, sessionId: "one", sessionUrl: "javascript:alert(1)" }));
    await regreen.report(["pays"]);
    await regreen.settle();
    expect(await regreen.db.attempt.findMany()).toMatchObject([{ sessionId: "one", externalUrl: null }]);
  });
});

describe("faults", () => {
  const RETRIED = {
    "is down": [isDown, "could not be reached"],
    hangs: [hangs, "did not answer within"],
    "answers 500": [answers(500), "answered 500"],
    "answers 429": [answers(429), "answered 429"],
    "answers a page of HTML": [answers(200, "<html>"), "no answer to testFailures.notify"],
    "accepts with no session": [returns({ accepted: true }), "no answer to testFailures.notify"],
    "answers 2 MB": [answers(200, " ".repeat(2 ** 21)), "more than 1 MB"],
    redirects: [answers(307, "", { location: "/elsewhere" }), "Redirects are not followed"],
  } as const;

  test.for(Object.entries(RETRIED))(
    "when it %s, the send is retried",
    async ([, [fault, said]], { regreen, agent }) => {
      if (fault === hangs) await regreen.configureServer({ notifyTimeoutSeconds: 0.2 });
      agent.use(fault);
      const report = await regreen.report(["pays"]);
      await regreen.settle();
      const waiting = await regreen.notificationOf(report);
      expect(waiting).toMatchObject({ state: "waiting", sends: 1, reason: expect.stringContaining(said) });

      await regreen.configureServer({ notifyTimeoutSeconds: 15 });
      agent.use(accepts);
      await regreen.after(30);
      expect(await regreen.notificationOf(report)).toMatchObject({ state: "accepted", sends: 2 });
      for (const { payload } of agent.calls) expect(payload).toEqual(agent.accepted()[0]);
    },
  );

  test("retries back off, then fail for good with an alert, and an admin can send again", async ({
    regreen,
    agent,
  }) => {
    await regreen.configure({ retryBaseSeconds: 100, retryMaxAttempts: 3 });
    await regreen.configureServer({ degradedAfterFailures: 10 });
    agent.use(answers(503));
    const report = await regreen.report(["pays"]);
    const sendsAfter = async (seconds: number) => regreen.after(seconds).then(() => agent.calls.length);
    const sends = [];
    for (const seconds of [0, 70, 30, 170, 30, 3000]) sends.push(await sendsAfter(seconds));
    expect(sends).toEqual([1, 1, 2, 2, 3, 3]);
    const { id, state } = await regreen.notificationOf(report);
    expect(state).toBe("failed");
    expect(await regreen.decisionOf(report)).toMatchObject({ decisionCode: "send_failed" });
    expect(await regreen.alertTitles()).toEqual(["A notification failed permanently"]);

    agent.use(accepts);
    expect(await regreen.api.notifier.sendAgain.mutate({ id })).toMatchObject({
      status: "accepted",
      notificationId: id,
    });
    expect(await regreen.alertTitles()).toEqual([]);
    expect(await regreen.decisionOf(report)).toMatchObject({ decisionCode: "notified" });
    await expect(regreen.api.notifier.sendAgain.mutate({ id })).rejects.toThrow("it is accepted");
  });

  test("a 400 fails at once, and can be dismissed", async ({ regreen, agent }) => {
    agent.use(answers(400, JSON.stringify({ error: { json: { message: "Unknown project." } } })));
    const report = await regreen.report(["pays"]);
    await regreen.settle();
    const listed = () => regreen.api.notifier.list.query({ state: "failed", dismissed: false });
    const { id } = await regreen.notificationOf(report);
    expect((await listed()).items).toMatchObject([
      { id, sends: 1, reason: expect.stringContaining("400 (Unknown project.)") },
    ]);
    await regreen.api.notifier.dismiss.mutate({ id });
    expect((await listed()).items).toEqual([]);
    expect(await regreen.alertTitles()).toEqual([]);
  });

  test("a retry wakes the queue when it is due, without waiting for the sweep's turn", async ({ regreen, agent }) => {
    const { signals, stopping } = regreen.deps;
    await regreen.configure({ retryBaseSeconds: 0.05, retryMaxAttempts: 2, cooldownSeconds: 0.5 });
    const wakings = signals.ticks(sweepTopic(QUEUE_SWEEP), 3_600_000, stopping);
    await wakings.next();
    agent.use(answers(500));
    const report = await regreen.report(["pays"]);
    await regreen.settle();
    await wakings.next();
    await regreen.settle();
    expect(await regreen.notificationOf(report)).toMatchObject({ state: "failed", sends: 2 });
  });

  test("Retry-After is honoured", async ({ regreen, agent }) => {
    agent.use(answers(429, "", { "retry-after": "600" }));
    await regreen.report(["pays"]);
    await regreen.settle();
    await regreen.after(500);
    expect(agent.calls).toHaveLength(1);
    await regreen.after(100);
    expect(agent.calls).toHaveLength(2);
  });

  test("a hanging send holds up neither uploads nor other sends, and survives a shutdown", async ({ start, agent }) => {
    const first = drive(await start({ env: envFor(agent), background: true }));
    await first.configureServer({ notifyTimeoutSeconds: 120 });
    agent.use(hangs);
    const stuck = await first.report(["pays"]);
    await agent.call(1);
    agent.use(accepts);
    const other = await first.report(["lists"], { branch: "feature" });
    await expect.poll(async () => (await first.notificationOf(other)).state, { timeout: 30_000 }).toBe("accepted");
    expect((await first.notificationOf(stuck)).state).toBe("sending");
    await first.stop();

    const second = drive(await start({ env: envFor(agent) }));
    await second.settle();
    expect(await second.notificationOf(stuck)).toMatchObject({ state: "accepted", sends: 2 });
    expect(await second.api.health.get.query()).toMatchObject({ failures: 0 });
  });

  test("a send whose process died is made again once its lease has run out", async ({ regreen, agent }) => {
    const report = await regreen.report(["pays"]);
    await claimNext(regreen.deps);
    await regreen.settle();
    expect(agent.calls).toHaveLength(0);
    await regreen.after(31);
    expect(await regreen.notificationOf(report)).toMatchObject({ state: "accepted", sends: 2 });
  });

  test("a notification whose answers were all lost is accepted if its session reported back", async ({
    regreen,
    agent,
  }) => {
    await regreen.configure({ retryMaxAttempts: 2 });
    agent.use(isDown);
    const report = await regreen.report(["pays"]);
    await regreen.settle();
    const { id: notificationId } = await regreen.notificationOf(report);
    await regreen.api.remediation.updateProgress.mutate({ notificationId, sessionId: "one", status: "investigating" });
    await regreen.after(30);
    expect(await regreen.notificationOf(report)).toMatchObject({ state: "accepted", sends: 2 });
  });
});

describe("health", () => {
  test("three failures degrade with one alert; probes are paced, and one success drains the queue", async ({
    regreen,
    agent,
    webhook,
  }) => {
    await regreen.configureServer({ alertWebhookUrl: webhook.url, healthMinSends: 100 });
    agent.use(answers(500));
    for (const branch of ["a", "b", "c", "d"]) await regreen.report(["pays"], { branch });
    await regreen.settle();
    expect(await regreen.api.health.get.query()).toMatchObject({ status: "degraded", failures: 3, queued: 4 });
    expect(await regreen.report(["pays"], { branch: "e" })).toMatchObject({ action: "queue" });

    await regreen.after(35);
    expect(agent.calls).toHaveLength(3);
    await regreen.after(25);
    await regreen.after(60);
    expect(agent.received().map(({ branch }) => branch)).toEqual(["a", "b", "c", "d", "e"]);
    expect(await regreen.alertTitles()).toEqual(["The agent server is degraded"]);

    agent.use(accepts);
    await regreen.after(60);
    expect(await regreen.api.health.get.query()).toMatchObject({ status: "healthy", queued: 0, successRate: 50 });
    expect(await regreen.db.attempt.count()).toBe(5);
    expect(await regreen.alertTitles()).toEqual([]);
    expect(webhook.calls.map(({ body }) => JSON.parse(body).text.split("\n")[0])).toEqual([
      "Alert: The agent server is degraded",
      "Cleared: The agent server is degraded",
    ]);
  });

  test("with nothing waiting, the agent server's health route is the probe", async ({ regreen, agent }) => {
    await regreen.configure({ retryMaxAttempts: 1 });
    agent.use(answers(503));
    for (const branch of ["a", "b", "c"]) await regreen.report(["pays"], { branch });
    await regreen.settle();
    await regreen.after(60);
    await regreen.after(10);
    expect(agent.calls.slice(3).map(({ path }) => path)).toEqual(["/api/health"]);
    expect((await regreen.api.health.get.query()).status).toBe("degraded");
    agent.use(answers(200));
    await regreen.after(50);
    expect((await regreen.api.health.get.query()).status).toBe("healthy");
  });

  test("the figures raise alerts, show in the metrics, and leave with the window", async ({ regreen }) => {
    const endedAt = regreen.clock.now();
    const sends = [20, 30, 40, 50, 6000].map((durationMs, index) => ({ durationMs, endedAt, ok: index > 1 }));
    await regreen.db.notificationSend.createMany({ data: sends });
    await regreen.settle();
    expect((await regreen.alertTitles()).sort()).toEqual([
      "The agent server's P95 latency is high",
      "The notifier's success rate is low",
    ]);
    const metrics = async () => (await (await regreen.request("/api/metrics")).text()).split("\n");
    expect(await metrics()).toEqual(
      expect.arrayContaining([
        'regreen_notifier_sends{result="failure"} 2',
        'regreen_notifier_latency_seconds{percentile="95"} 6',
        'regreen_notifications{state="waiting"} 0',
        "regreen_agent_server_degraded 0",
        "regreen_alerts_open 2",
        expect.stringMatching(/^process_resident_memory_bytes \d+/),
      ]),
    );

    await regreen.after(3601);
    expect(await regreen.alertTitles()).toEqual([]);
    expect(await regreen.api.health.get.query()).toMatchObject({ successRate: null, p95Ms: null });
    expect((await metrics()).filter((line) => /^regreen_(notifier_latency|reports)/.test(line))).toEqual([]);
  });

  test("the webhook hears an alert open and then clear, as text, even if it was down", async ({ regreen, webhook }) => {
    const { deps } = regreen;
    await regreen.configureServer({ alertWebhookUrl: `${webhook.url}/secret-path` });
    webhook.use(answers(500));
    expect(await regreen.api.health.testWebhook.mutate()).toEqual({ ok: false, message: "The webhook answered 500." });
    const detail = "<!channel> @here [a](https://example.com) <https://example.com|b> & c";
    await transact(deps, (tx) => openAlert(deps, tx, { key: "one", title: "Broken", detail }));
    await regreen.settle();
    await transact(deps, (tx) => clearAlert(deps, tx, "one"));

    webhook.use(accepts);
    await regreen.after(10);
    await regreen.after(1000);
    const told = webhook.calls
      .filter(({ behaviour }) => behaviour === accepts)
      .map(({ body }) => JSON.parse(body).text);
    expect(told).toEqual([
      `Alert: Broken\n&lt;!channel&gt; @\u200Bhere [a]\u200B(https://example.com) &lt;https://example.com|b&gt; &amp; c\n${regreen.url}`,
      `Cleared: Broken\n${regreen.url}`,
    ]);
    expect((await regreen.api.health.testWebhook.mutate()).ok).toBe(true);
  });

  test("old rows go, but a notification lasts as long as its report", async ({ regreen, agent }) => {
    agent.use(answers(400));
    const [kept, gone] = [await regreen.report(["pays"]), await regreen.report(["lists"], { branch: "feature" })];
    await regreen.settle();
    await regreen.db.report.delete({ where: { id: gone.id } });
    await regreen.after(32 * 86_400);
    expect(await regreen.db.notification.findMany()).toMatchObject([{ reportId: kept.id }]);
    expect(await regreen.db.notificationSend.count()).toBe(0);
    expect(await regreen.alertTitles()).toHaveLength(1);
  });
});

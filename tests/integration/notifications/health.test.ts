import { describe, expect } from "vitest";
import { clearAlert, openAlert } from "@/server/features/alerts";
import { transact } from "@/server/platform";
import { accepts, answers } from "../../support/agent-server";
import { test } from "./support";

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
    // Otherwise they would be sent again at once, and get this answer too.
    for (const { id } of await regreen.db.notification.findMany()) await regreen.api.notifier.dismiss.mutate({ id });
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

    await regreen.db.notificationSend.createMany({ data: sends.slice(0, 1) });
    await regreen.after(60);
    expect(JSON.stringify(await regreen.api.health.alerts.query())).toContain("50% of 6 sends succeeded");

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

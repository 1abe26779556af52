import { routes } from "@/lib/routes";
import { accepts, type AgentServer, answers, startAgentServer } from "../support/agent-server";
import { playwrightReport } from "../support/reports";
import { test as base, expect, expectSoundPage } from "./support";

const test = base.extend<object, { agent: AgentServer }>({
  agent: [
    async ({}, use) => {
      const agent = await startAgentServer();
      await use(agent);
      await agent.close();
    },
    { scope: "worker" },
  ],
  productEnv: [
    ({ agent }, use) => use({ AGENT_SERVER_URL: agent.url, REGREEN_RUNNERS: "1", REGREEN_LOG_LEVEL: "silent" }),
    { scope: "worker" },
  ],
});

test(
  "an admin sees the agent server fail, and sends a lost notification again",
  { tag: "@long" },
  async ({ admin, viewer, product, project, agent }) => {
    await admin.goto("/health");
    await expect(admin.getByText("Nothing is waiting to be sent.")).toBeVisible();
    await expectSoundPage(admin, "health-empty");

    const fail = (branch: string) =>
      product.upload(playwrightReport([{ title: "pays", outcome: "failed" }]), { project, branch });
    await product.api.config.update.mutate({ project, settings: { retryBaseSeconds: 600 } });
    agent.use(answers(400));
    await fail("feature/<b>cart</b>");
    await agent.call(1);
    agent.use(answers(503));
    for (const branch of ["feature/search", `feature/${"long-".repeat(40)}name`]) await fail(branch);
    await expect.poll(async () => (await product.api.health.get.query()).status).toBe("degraded");

    await viewer.goto(routes.reports(project));
    await expect(viewer.getByRole("row", { name: "feature/<b>cart</b>" })).toContainText(/Refused|Not delivered/);
    await expect(viewer.getByRole("table", { name: "Reports" })).not.toContainText("Notified");

    await viewer.goto("/health");
    await expect(viewer.getByText("3 sends in a row failed", { exact: true })).toBeVisible();
    await expect(viewer.getByRole("region", { name: "Permanently failed" })).toContainText("feature/<b>cart</b>");
    await expect(viewer.getByRole("button", { name: "Send again" })).toHaveCount(0);

    await product.api.config.updateServer.mutate({ settings: { alertWebhookUrl: `${agent.url}/webhook` } });
    await admin.reload();
    const queued = admin.getByRole("region", { name: "Queue" }).getByRole("row", { name: /feature\/search/ });
    await expect(queued).toContainText("Send 1 of 5 failed");
    await expect(queued).toContainText(/\d+ min/);
    await expect(admin.getByRole("region", { name: "Runners" })).toContainText("Online");
    await admin.getByRole("button", { name: "Test the webhook" }).click();
    await expect(admin.getByText("The webhook answered 503.")).toBeVisible();
    await expectSoundPage(admin, "health-degraded");

    agent.use(accepts);
    await admin.getByRole("button", { name: "Send again" }).click();
    await expect(admin.getByText("The agent server accepted the request")).toBeVisible();
    // One of four sends worked, which is no health yet.
    await expect(admin.getByText("Recovering", { exact: true })).toBeVisible();
    await expect(admin.getByText("No alert is open.")).toBeVisible();

    await viewer.goto(routes.metrics(project));
    await expect(viewer.getByRole("link", { name: /^Cost per fix/ })).toContainText("Unknown");
  },
);

import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { routes } from "@/lib/routes";
import { expectSoundPage, hydrated } from "../e2e/support/checks";
import { config, expect, PROJECT, test } from "./support";

test("an instruction in the chat makes the real claude create a file", async ({ page, server, claudeSession }) => {
  const { agentId, sessionId, tmuxSession, paneId, cwd } = claudeSession;
  expect(paneId).toMatch(/^%\d+$/);
  await page.goto(routes.agents(PROJECT));
  await hydrated(page);
  await page.locator(`[data-agent-id="${agentId}"]`).click();
  await expect(page.getByText(`attach -t ${tmuxSession}`)).toBeVisible();

  await page.getByLabel("Message").fill("Create the file hello.txt containing hello");
  await page.getByRole("button", { name: "Send" }).click();

  const inTime = { timeout: config.replyMs };
  await expect(page.locator("[data-turn-id].actor-agent").first()).toBeVisible(inTime);
  await expect(page.locator("[data-turn-id].actor-user")).toHaveAttribute("data-command-status", "COMPLETE", inTime);
  expect(await readFile(join(cwd, "hello.txt"), "utf8")).toContain("hello");
  const { commands } = await server.api.sessions.get.query({ sessionId });
  expect(commands.map(({ steps }) => steps.map(({ status }) => status))).toEqual([
    ["COMMANDED", "PROCESSING", "COMPLETE"],
  ]);
  await expectSoundPage(page, "agents");
});

import { execa } from "execa";
import { routes } from "@/lib/routes";
import { packageFile } from "@/system";
import { createStorage } from "../support/database";
import { requestFix } from "./attempts-support";
import { createAccount, expect, expectSoundPage, signIn, startProduct, test } from "./support";

const CHECKOUT = { title: "completes checkout", error: "Error: expect(locator).toBeVisible() failed" };

/** Chromium's own recognition needs a microphone and a service on the internet. */
function hearOneSentence() {
  class Recognition {
    onresult = (_event: unknown) => {};
    onend = () => {};
    stop() {}
    start() {
      this.onresult({ resultIndex: 0, results: [[{ transcript: "try the confirmation" }]] });
      this.onend();
    }
  }
  Object.assign(window, { SpeechRecognition: Recognition });
}

test("an engineer follows a session, gives a hint, stops it and continues it", async ({
  engineer: page,
  product,
  project,
}) => {
  const { sessionId, claim } = await requestFix(product, project, [CHECKOUT]);
  const runner = await claim();
  await page.addInitScript(hearOneSentence);
  const response = await page.goto(routes.session(project, sessionId));
  expect(response?.headers()["permissions-policy"]).toContain("microphone=(self)");
  const log = page.getByRole("log");
  await expect(log).toBeVisible();

  const call = { actor: "agent", tool: "Bash", toolUseId: "1" } as const;
  await runner.emit(
    { type: "turn", turn: { actor: "system", kind: "prompt", text: "Repair these tests." } },
    { type: "turn", turn: { ...call, kind: "tool_call", text: '{"command":"npx playwright test"}' } },
    { type: "turn", turn: { ...call, kind: "tool_result", text: "1 failed", isError: true } },
  );
  await runner.say(
    `The **spinner** is gone. <b>raw</b> ![picture](${product.url}/icon.svg) [link](javascript:void(0))`,
  );
  const answer = log.locator(".actor-agent[data-turn-id]", { hasText: "is gone" });
  await expect(answer.locator("strong")).toHaveText("spinner");
  await expect(answer).toContainText("<b>raw</b>");
  await expect(answer.locator("img")).toHaveCount(0);
  await expect(answer.getByRole("link")).toHaveText(["picture"]);
  await expect(log).not.toContainText(/Repair these tests|1 failed/);
  await log.getByText("npx playwright test").click();
  await expect(log.getByRole("group", { name: "Bash result" })).toHaveText("1 failed");

  await page.getByLabel("Message").fill("Please");
  await page.getByRole("button", { name: "Dictate" }).click();
  await page.getByLabel("Message").press("Enter");
  const hint = log.locator(".actor-user[data-turn-id]", { hasText: "Please try the confirmation" });
  await expect(hint).toHaveAttribute("data-command-status", "COMMANDED");
  const [message] = (await runner.poll()).messages;
  await runner.emit({ type: "command", commandId: message?.id ?? "", status: "COMPLETE" });
  await expect(hint).toContainText("Complete");
  await expectSoundPage(page, "session");

  await page.reload();
  await expect(answer).toHaveCount(1);
  await expect(hint).toContainText("Complete");

  await page.getByRole("button", { name: "Stop", exact: true }).click();
  await page.getByRole("button", { name: "Stop the attempt" }).click();
  await expect(page.getByRole("button", { name: "Stopping" })).toBeDisabled();
  expect((await runner.poll()).cancelled).toBe(true);
  await runner.finish("cancelled");
  const status = page.getByRole("status", { name: "Attempt status" });
  await expect(status).toHaveText("Cancelled");

  await page.getByLabel("Message").fill("Go on");
  await page.getByRole("button", { name: "Send" }).click();
  await expect(status).toHaveText("Pending");
  expect((await (await claim()).poll()).messages).toMatchObject([{ text: "Go on" }]);
});

test("an open chat outlasts a restart of the server", { tag: "@long" }, async ({ page, consoleErrors }) => {
  consoleErrors.allow(/net::ERR_|status of 503/);
  const storage = await createStorage(null);
  const product = await startProduct(storage.env);
  let restarted;
  try {
    await product.api.projects.create.mutate({ name: "shop" });
    await signIn(page.request, product, await createAccount(product, "viewer"));
    const { sessionId, claim } = await requestFix(product, "shop", [CHECKOUT]);
    const runner = await claim();
    await runner.say("Before the restart");
    await page.goto(product.url + routes.session("shop", sessionId));
    const turns = page.locator(".actor-agent[data-turn-id]");
    await expect(turns).toHaveText([/Before the restart/]);

    await product.stop();
    await expect(page.getByText("The connection was lost.")).toBeVisible();
    const env = { ...product.env, PORT: new URL(product.url).port };
    restarted = execa(process.execPath, [packageFile("dist", "cli.mjs"), "start"], {
      env,
      extendEnv: false,
      reject: false,
    });
    await expect(() => runner.poll()).toPass();
    await runner.say("After the restart");

    await expect(turns).toHaveText([/Before the restart/, /After the restart/]);
    await expect(page.getByText("The connection was lost.")).toBeHidden();
  } finally {
    restarted?.kill();
    await Promise.all([restarted, product.stop()]);
    await storage.remove();
  }
});

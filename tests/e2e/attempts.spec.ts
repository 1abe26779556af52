import { readFile } from "node:fs/promises";
import type { Page } from "@playwright/test";
import type { EndStatus } from "@/lib/contracts/attempt";
import { SCRIPTED_MODEL } from "@/lib/contracts/runner";
import { routes } from "@/lib/routes";
import { resultOf } from "../support/played-runner";
import { requestFix } from "./attempts-support";
import { expect, expectSoundPage, test } from "./support";

const CHECKOUT = { title: "completes checkout", error: "Error: expect(locator).toBeVisible() failed" };
const ODD = `<img src=x> =1+1 🛒 ${"long".repeat(1250)}`;

const status = (page: Page) => page.getByRole("status", { name: "Attempt status" });
const rows = (page: Page, table = "Ended attempts") => page.getByRole("table", { name: table }).locator("tbody tr");

test("an engineer watches an attempt become a proven fix, then marks it merged", async ({
  engineer: page,
  product,
  project,
}) => {
  const { claim } = await requestFix(product, project, [CHECKOUT], "The spinner was removed.");
  await page.goto(routes.remediations(project));
  await expect(rows(page, "Active attempts")).toContainText(["Pending"]);
  await page.getByRole("link", { name: "Watch" }).click();
  await expect(page.getByText(/No runner is online|Waiting to start/)).toBeVisible();

  const runner = await claim();
  const progress = { stage: "rerun", message: "Rerun 4 of 10", runs: 4, total: 10 } as const;
  await runner.emit(
    { type: "model", model: SCRIPTED_MODEL },
    { type: "sandbox", sandbox: { sandboxed: false, reason: "Install bubblewrap." } },
    { type: "stage", stage: "verifying" },
    { type: "proof", signature: "", round: 1, progress },
  );
  await expect(status(page)).toHaveText("Verifying");
  await expect(page.getByRole("progressbar")).toHaveAttribute("value", "4");
  await expect(page.getByText("A scripted model stood in for Claude")).toBeVisible();
  await expect(page.getByText("Install bubblewrap.")).toBeVisible();

  await runner.finish("fixed");
  await expect(status(page)).toHaveText("Fixed");
  await expect(page.getByText("10 of 10 reruns passed")).toBeVisible();
  await expect(page.getByRole("list", { name: "Reruns" }).getByRole("listitem")).toHaveCount(10);

  await page.getByRole("link", { name: "Open the attempt" }).click();
  await expect(page.getByRole("main").getByRole("heading", { level: 2 })).toContainText([
    "Cause",
    "Diff",
    "Proof",
    "Branch",
    "Rerun in CI",
    "Chat",
    "What failed in CI",
  ]);
  await expect(page.getByRole("region", { name: "Details" })).toContainText("The spinner was removed.");
  await expectSoundPage(page, "attempt-fixed");
  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: "Download the patch" }).click();
  expect(await readFile(await (await download).path(), "utf8")).toContain("+confirmation");
  await page.getByRole("button", { name: "Mark as merged" }).click();
  await page.getByRole("button", { name: "It is merged" }).click();
  await expect(page.getByRole("dialog")).toBeHidden();
  await expect(page.getByRole("button", { name: "Mark as closed" })).toBeHidden();
  expect((await product.api.remediation.list.query({ project })).items).toMatchObject([{ review: "merged" }]);
});

test("a lead filters the history, shares the view and follows a bar to its attempts", async ({
  pageAs,
  product,
  project,
}) => {
  const page = await pageAs("viewer", { timezoneId: "Pacific/Auckland" });
  const successRate = page.getByRole("link", { name: /^Success rate/ });
  await page.goto(routes.metrics(project));
  await expect(successRate).toContainText("no data");

  const endings: [string, EndStatus][] = [
    ["pays", "fixed"],
    ["refunds", "escalated"],
    ["ships", "failed"],
    ["browses", "fixed"],
  ];
  for (const [title, ending] of endings) {
    const { claim, createBranches } = await requestFix(product, project, [
      { title, outcome: title === "refunds" ? "flaky" : "failed" },
    ]);
    const runner = await claim();
    if (ending === "fixed") createBranches("main", resultOf(runner.work, ending).pushed!.branch);
    if (title === "browses") await runner.emit({ type: "model", model: SCRIPTED_MODEL });
    await runner.finish(ending);
  }
  await page.reload();
  await expect(successRate).toContainText("50%2 of 4 attempts");
  await expectSoundPage(page, "metrics");
  await page.getByLabel("Leave out scripted runs").check();
  await expect(successRate).toContainText("33.3%1 of 3 attempts");

  const today = new Date().toLocaleDateString("en-US", {
    month: "short",
    day: "numeric",
    timeZone: "Pacific/Auckland",
  });
  await page.getByRole("link", { name: `${today}: 33.3%, 1 of 3 attempts` }).click();
  await expect(rows(page)).toContainText(["The set-up command failed.", "refunds", "pays"]);
  await expect(rows(page)).toHaveCount(3);
  await page.goBack();
  await page.getByRole("link", { name: "Flaky: 0%, 0 of 1 attempt" }).click();
  await expect(rows(page)).toHaveText([/refunds/]);

  await page.goto(routes.remediations(project));
  await page.getByLabel("Status").selectOption("fixed");
  await page.getByLabel("Filter by test").fill("PAY");
  await expect(page).toHaveURL(/testName=PAY/);
  await page.reload();
  await expect(page.getByLabel("Status")).toHaveValue("fixed");
  await expect(rows(page)).toHaveText([/pays/]);
  await page.getByLabel("To", { exact: true }).fill("2020-01-01");
  await page.getByLabel("From", { exact: true }).fill("2021-01-01");
  await expect(page.getByText("The period ends before it begins")).toBeVisible();
  await expect(page.getByRole("link", { name: "Export CSV" })).toBeHidden();
  await page.getByLabel("From", { exact: true }).fill("");
  await page.getByRole("button", { name: "Clear the filters" }).click();
  await expect(rows(page)).toHaveCount(4);
});

test("a shared link with days shows the same rows in another time zone", async ({ pageAs, product, project }) => {
  await (await (await requestFix(product, project, [CHECKOUT])).claim()).finish("escalated");
  // These two are 25 hours apart, so they never have the same day.
  const [timezoneId, other] = ["Pacific/Kiritimati", "Pacific/Pago_Pago"];
  const [sender, reader] = [await pageAs("viewer", { timezoneId }), await pageAs("viewer", { timezoneId: other })];
  const [{ triggeredAt }] = (await product.api.remediation.list.query({ project })).items;
  await sender.goto(routes.remediations(project));
  for (const end of ["From", "To"]) {
    const day = new Date(triggeredAt).toLocaleDateString("en-CA", { timeZone: timezoneId });
    await sender.getByLabel(end, { exact: true }).fill(day);
  }
  await expect(sender).toHaveURL(/[?&]to=/);
  await reader.goto(sender.url());
  await expect(reader.getByText(`in ${timezoneId}`)).toBeVisible();
  await expect(rows(reader)).toHaveText([/completes checkout/]);
});

test("an attempt without a fix says why and what next, and a later round shows the earlier as earlier", async ({
  engineer: page,
  product,
  project,
}) => {
  const { attemptId, sessionId, claim } = await requestFix(product, project, [CHECKOUT]);
  const goOn = () => product.api.sessions.send.mutate({ sessionId, text: "Go on." });
  const first = await claim();
  await first.finish("escalated", resultOf(first.work, "escalated", { rootCause: "", description: "" }));
  await page.goto(routes.attempt(project, attemptId));
  const main = page.getByRole("main");
  await expect(main).toContainText("This needs a personIt ended as escalated.To go on, write to Claude");
  await expect(main.getByRole("heading", { name: "Cause" })).toBeHidden();

  await goOn();
  await expect(main.getByText("Earlier round")).toBeVisible();
  await expect(main).not.toContainText(/This needs a person|Escalated/);
  await (await claim()).finish("cancelled");
  await expect(main).toContainText(/This attempt was stopped.*Write to Claude below to continue it/);

  await goOn();
  const last = await claim();
  for (const { id } of (await last.poll()).messages)
    await last.emit({ type: "command", commandId: id, status: "COMPLETE" });
  await last.finish("fixed", { missedChange: "It failed 2 of 10 reruns." });
  await expect(main).toContainText("The last change was not publishedIt failed 2 of 10 reruns.");
});

test("odd names, errors and model output show as text and break no layout", async ({
  viewer: page,
  product,
  project,
}) => {
  const { attemptId, claim } = await requestFix(product, project, [{ title: ODD, error: ODD }, CHECKOUT], ODD);
  await page.goto(routes.remediations(project));
  const runner = await claim();
  await runner.say(ODD);
  const each = {
    reason: ODD,
    rootCause: ODD,
    description: ODD,
    evidence: [ODD],
    diff: `diff --git a/a b/a\n@@ -1 +1 @@\n+${ODD}`,
  };
  await runner.finish("failed", { error: ODD, signatures: resultOf(runner.work, "failed", each).signatures });

  await expect(rows(page)).toContainText(["<img src=x> =1+1 🛒"]);
  await expect(page.getByText("Nothing is being repaired now.")).toBeVisible();
  await expectSoundPage(page, "remediations-odd");
  for (const path of [routes.metrics(project), routes.attempt(project, attemptId)]) {
    await page.goto(path);
    await expect(page.getByRole("main")).toContainText("<img src=x> =1+1 🛒");
    await expect(page.getByRole("main").locator("img")).toHaveCount(0);
    await page.setViewportSize({ width: 390, height: 800 });
    await expect.poll(() => page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  }
  await expect(page.getByRole("log")).toContainText("<img src=x>");
  await expect(page.getByLabel("Message")).toHaveCount(0);
});

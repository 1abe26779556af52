import type { Page } from "@playwright/test";
import { routes } from "@/lib/routes";
import { playwrightReport } from "../support/reports";
import { expect, expectSoundPage, hydrated, test } from "./support";

const saveButton = (page: Page) => page.getByRole("button", { name: "Save", exact: true });

async function save(page: Page) {
  await saveButton(page).click();
  await expect(page.getByText("Settings saved")).toBeVisible();
}

const failing = (run: number) =>
  playwrightReport([
    { title: "pays by card", file: "checkout.spec.ts", error: `Error: declined ${"x".repeat(run)}` },
    { title: `pays <b>later</b> ${"a".repeat(5000)}!`, file: "checkout.spec.ts" },
    { title: "lists items" },
  ]);

test("a project's checks are added, refused while incomplete, and saved", async ({ admin, product, project }) => {
  await admin.goto(routes.settings(project));
  await admin.getByRole("button", { name: "Add a check" }).click();
  await admin.getByLabel("Name of check 1").fill("lint");
  await expect(admin.getByText("Give each check a command.")).toBeVisible();
  await admin.getByLabel("Command of check 1").fill("npm run lint");
  await save(admin);

  const { settings } = await product.api.config.get.query({ project });
  expect(settings.checks).toEqual([{ name: "lint", command: "npm run lint" }]);
});

test("a second suite is added with its service and variables", async ({ admin, product, project }) => {
  await admin.goto(routes.settings(project));
  await admin.getByRole("button", { name: "Add a suite" }).click();
  const second = admin.getByRole("group", { name: "Suite 2" });
  await expect(saveButton(admin)).toBeDisabled();
  await second.getByLabel("Suite", { exact: true }).fill("api");
  await second.getByLabel("Framework").selectOption("pytest");
  await second.getByLabel("Workflows").pressSequentially("api, nightly");
  await second.getByLabel("Services").pressSequentially("6390 redis-server --port 6390");
  await second.getByLabel("Variables").pressSequentially("TZ=UTC\nKEY:PAYMENT_KEY");
  await expectSoundPage(admin, "suites");
  await save(admin);

  const { settings } = await product.api.config.get.query({ project });
  expect(settings.suites[1]).toEqual({
    ...{ name: "api", framework: "pytest", workflows: ["api", "nightly"] },
    services: [{ command: "redis-server --port 6390", port: 6390 }],
    env: { TZ: "UTC", KEY: { secret: "PAYMENT_KEY" } },
  });
});

test("a threshold is checked, previewed, saved, audited and restored", async ({ admin, product, project }) => {
  await product.upload(failing(1), { project });
  await admin.goto(routes.settings(project));
  await admin.getByLabel("Minimum failure rate").fill("101");
  await expect(admin.getByLabel("Minimum failure rate")).toHaveAccessibleDescription(/Enter a number from 0 to 100/);
  await expect(saveButton(admin)).toBeDisabled();
  await admin.getByLabel("Minimum failure rate").fill("60");

  await admin.getByRole("button", { name: "Preview" }).click();
  await expect(admin.getByRole("dialog")).toContainText("1 of 1 report would be decided otherwise");
  await expect(admin.getByRole("dialog").getByRole("row", { name: /Notified.*Skipped/ })).toContainText("60");
  await expectSoundPage(admin, "preview");
  await admin.getByRole("button", { name: "Back to settings" }).click();
  expect((await product.api.config.get.query({ project })).settings.failureRate).toBe(0);
  await save(admin);
  expect((await product.upload(failing(2), { project, workflow: "nightly" })).body.decision).toMatchObject({
    action: "skip",
    reason: expect.stringContaining("60"),
  });

  await admin.getByRole("tab", { name: "Change history" }).click();
  await admin
    .getByRole("row", { name: /admin Minimum failure rate: 0% to 60%/ })
    .getByRole("button", { name: "Restore" })
    .click();
  await expect(admin.getByRole("row", { name: /60% to 0%/ })).toBeVisible();
  await expectSoundPage(admin, "history");

  await admin.goto(`${routes.audit}?project=${project}`);
  await expectSoundPage(admin, "audit");
  await admin.getByLabel("Action", { exact: true }).selectOption("config.updated");
  await expect(admin.getByRole("row")).toHaveText([/When/, /60% to 0%/, /0% to 60%/]);
  const csv = await admin.request.get(
    (await admin.getByRole("link", { name: "Export CSV" }).getAttribute("href")) ?? "",
  );
  expect((await csv.text()).trim().split("\n")).toHaveLength(3);
  await admin.locator("h1").click();
  await admin.keyboard.press("/");
  await admin.keyboard.type("nobody");
  await expect(admin.getByText("No entry matches")).toBeVisible();
  await expect(admin).toHaveURL(/actor=nobody/);
});

test("a pattern is checked as it is typed, and shows the real names it matches", async ({
  admin,
  product,
  project,
}) => {
  await product.upload(failing(1), { project });
  await admin.goto(routes.settings(project));
  const editor = admin.getByRole("group", { name: "Excluded tests" });
  const first = editor.getByRole("textbox", { name: "Pattern 1" });
  await editor.getByRole("button", { name: "Add pattern" }).click();
  await first.fill("[");
  await expect(first).toHaveAccessibleDescription(/missing closing \]/);
  await expect(saveButton(admin)).toBeDisabled();

  await first.fill("(a+)+$");
  await expect(editor).toContainText("Matches 0 of the project's 3 tests");
  await editor.getByLabel("Try a test name").fill(`${"a".repeat(5000)}!`);
  await expect(editor).toContainText("No match");

  await first.fill("^checkout");
  await expect(editor).toContainText("Matches 2 of the project's 3 tests");
  await expect(editor).toContainText("pays <b>later</b>");
  await editor.getByLabel("Try a test name").fill("checkout/new.spec.ts");
  await expect(editor).toContainText("Matches ^checkout");
  await expectSoundPage(admin, "settings");
  await save(admin);
  expect((await product.api.config.get.query({ project })).settings.exclusionPatterns).toEqual(["^checkout"]);
});

test("the toggle stops notifications, and everyone sees its state", async ({ admin, viewer, product, project }) => {
  await admin.goto(routes.settings(project));
  await expect(admin.getByRole("link", { name: "Claude integration on" })).toBeVisible();
  await admin.getByRole("switch", { name: "Send failures to Claude" }).click();
  await save(admin);
  await admin.getByRole("link", { name: "Tokens" }).click();
  await expect(admin.getByRole("heading", { name: "Tokens" })).toBeVisible();
  await expect(admin.getByRole("link", { name: "Claude integration off" })).toBeVisible();
  expect((await product.upload(failing(1), { project })).body.decision.action).toBe("skip");

  await viewer.goto(routes.settings(project));
  await expect(viewer.getByText("The Claude integration is off")).toBeVisible();
  await expect(viewer.getByRole("switch", { name: "Send failures to Claude" })).toBeDisabled();
});

test("a save over another admin's change is a conflict that loses neither", async ({
  admin,
  product,
  project,
  consoleErrors,
}) => {
  consoleErrors.allow(/status of 409/);
  await admin.goto(routes.settings(project));
  await admin.getByLabel("Minimum failed tests").fill("5");
  await product.api.config.update.mutate({ project, settings: { minFailedTests: 2, cooldownSeconds: 60 } });
  await saveButton(admin).click();
  await expect(admin.getByRole("region", { name: "Unsaved changes" })).toContainText(
    /Someone else saved.*Cooldown: 900 s to 60 s/,
  );
  expect((await product.api.config.get.query({ project })).settings.minFailedTests).toBe(2);

  const asked = admin.waitForEvent("dialog").then((dialog) => dialog.dismiss());
  await admin.getByRole("link", { name: "Tokens" }).click();
  await asked;
  await admin.getByRole("button", { name: "Keep my edits" }).click();
  await save(admin);
  expect((await product.api.config.get.query({ project })).settings).toMatchObject({
    minFailedTests: 5,
    cooldownSeconds: 60,
  });
});

test("an admin changes the server's settings", async ({ admin, product }) => {
  await admin.goto(routes.serverSettings);
  await admin.getByLabel("Queue size").fill("75");
  await save(admin);
  expect((await product.api.config.getServer.query()).settings.queueAlertSize).toBe(75);
  await expectSoundPage(admin, "server-settings");

  for (const alertWebhookUrl of [`${product.url}/hook`, ""]) {
    await product.api.config.updateServer.mutate({ settings: { alertWebhookUrl } });
  }
  await admin.reload();
  await admin.getByRole("tab", { name: "Change history" }).click();
  await expect(admin.getByText("Restore leaves out Webhook")).toBeVisible();
});

test("edits outlast Back, and the history shows what changed in a long list", async ({ admin, product, project }) => {
  const patterns = Array.from({ length: 40 }, (_, index) => `^legacy/area-${index}/`);
  for (const exclusionPatterns of [patterns, patterns.with(-1, "^drafts/")]) {
    await product.api.config.update.mutate({ project, settings: { exclusionPatterns } });
  }
  await admin.goto(routes.home(project));
  await admin.getByRole("link", { name: "Settings", exact: true }).click();
  await admin.getByLabel("Minimum failure rate").fill("35");
  await admin.goBack();
  await expect(admin).toHaveURL(routes.home(project));
  await admin.goForward();
  await expect(admin.getByLabel("Minimum failure rate")).toHaveValue("35");
  await save(admin);

  await admin.getByRole("tab", { name: "Change history" }).click();
  await expect(admin.getByRole("row", { name: "^drafts/" })).toContainText(
    "Excluded tests: removed ^legacy/area-39/added ^drafts/Restore",
  );
});

test("an admin renames a project, then deletes it", async ({ admin, viewer, product, project, consoleErrors }) => {
  consoleErrors.allow(/status of (400|409).*projects\.rename/);
  const [taken, renamed] = [`${project}-taken`, `${project}-renamed`];
  await product.api.projects.create.mutate({ name: taken });
  await product.api.config.update.mutate({ project, settings: { minFailedTests: 7 } });
  await viewer.goto(routes.settings(project));
  await expect(viewer.getByLabel("Minimum failed tests")).toHaveValue("7");
  await expect(viewer.getByRole("region", { name: "Rename or delete" })).toHaveCount(0);

  const dialog = admin.getByRole("dialog");
  const button = (name: string) => admin.getByRole("button", { name, exact: true });
  await admin.goto(routes.settings(project));
  await admin.getByLabel("Minimum failed tests").fill("8");
  await expect(button("Rename")).toBeDisabled();
  await button("Discard").click();
  await button("Rename").click();
  await expect(button("Rename project")).toBeDisabled();
  await dialog.getByLabel("New name").fill("my shop");
  await button("Rename project").click();
  await expect(dialog.getByLabel("New name")).toHaveAccessibleDescription(/A project name is up to 100 letters/);
  await dialog.getByLabel("New name").fill(taken);
  await button("Rename project").click();
  await expect(dialog).toContainText(`There is already a project named ${taken}.`);
  await expectSoundPage(admin, "rename");
  await dialog.getByLabel("New name").fill(renamed);
  await button("Rename project").click();
  await expect(admin).toHaveURL(routes.settings(renamed));
  await hydrated(admin);
  await expect(button(`Project ${renamed}`)).toBeVisible();
  await expect(admin.getByLabel("Minimum failed tests")).toHaveValue("7");

  await button("Delete").click();
  await expect(dialog).toContainText(/Stays.*audit entries/);
  await dialog.getByLabel("Type the project's name").fill(project);
  await admin.keyboard.press("Enter");
  await expect(button("Delete project")).toBeDisabled();
  await dialog.getByLabel("Type the project's name").fill(renamed);
  await expectSoundPage(admin, "delete");
  await button("Delete project").click();
  await expect(admin).not.toHaveURL(new RegExp(renamed));
  await hydrated(admin);
  await admin.getByRole("button", { name: /^Project / }).click();
  await expect(admin.getByRole("menuitem", { name: project })).toHaveText([taken]);
});

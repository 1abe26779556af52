import { routes } from "@/lib/routes";
import { manyTests, playwrightReport } from "../support/reports";
import { expect, expectSoundPage, test } from "./support";

test("an admin creates a project, picks a theme, and navigates on a phone", async ({ admin, project }) => {
  await admin.goto(routes.settings(project));
  await admin.getByRole("button", { name: `Project ${project}` }).click();
  await admin.getByRole("menuitem", { name: "New project" }).click();
  await admin.getByRole("dialog").getByLabel("Name").fill(`${project}.web`);
  await admin.getByRole("button", { name: "Create project" }).click();
  await expect(admin).toHaveURL(routes.setup(`${project}.web`));
  await expect(admin.getByText("No runner is online")).toBeVisible();

  await admin.keyboard.press("Shift+?");
  await expect(admin.getByRole("dialog", { name: "Keyboard shortcuts" })).toBeVisible();
  await admin.keyboard.press("Escape");
  await admin.getByRole("button", { name: "Account" }).click();
  await admin.getByRole("menuitemradio", { name: "Dark" }).click();
  await admin.reload();
  await expect(admin.locator("html")).toContainClass("dark");

  await admin.setViewportSize({ width: 390, height: 800 });
  await admin.getByRole("button", { name: "Open the navigation" }).click();
  await admin.getByRole("link", { name: "People" }).click();
  await expect(admin.getByRole("heading", { name: "People" })).toBeVisible();
});

test("an open alert shows on any page, even one that does not exist", async ({
  viewer,
  product,
  project,
  consoleErrors,
}) => {
  consoleErrors.allow(/status of 404/);
  await product.upload(playwrightReport(manyTests(30, { error: "Error: connect ECONNREFUSED" })), { project });
  await viewer.goto("/");
  await expect(viewer).toHaveURL(routes.home(project));
  await viewer.goto(routes.home("no-such-project"));
  await expect(viewer.getByRole("heading", { name: "There is no such page" })).toBeVisible();
  await expect(viewer.getByRole("link", { name: /\d+ open alerts?/ })).toBeVisible();
  await expectSoundPage(viewer, "not-found");
});

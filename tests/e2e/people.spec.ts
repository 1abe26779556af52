import { routes } from "@/lib/routes";
import { apiClient } from "../support/api-client";
import { createAccount, expect, expectSoundPage, hydrated, PASSWORD, signIn, test } from "./support";

test("someone is invited, joins, is promoted, and is shut out at once when disabled", async ({
  admin,
  page,
  consoleErrors,
}) => {
  consoleErrors.allow(/status of 40[01]/);
  const email = "newcomer@example.com";
  await admin.goto(routes.people);
  await admin.getByRole("button", { name: "Invite" }).click();
  await admin.getByRole("button", { name: "Create link" }).click();
  await page.goto(await admin.getByRole("group", { name: "Invitation link" }).innerText());
  await page.getByLabel("Name").fill(`<b>${"n".repeat(90)}</b>`);
  await page.getByLabel("Email").fill(email);
  await page.getByLabel("Password").fill("short");
  await page.getByRole("button", { name: "Create account" }).click();
  await expect(page.getByLabel("Password")).toHaveAccessibleDescription(/Use at least 10 characters/);
  await page.getByLabel("Password").fill(PASSWORD);
  await page.getByRole("button", { name: "Create account" }).click();
  await expect(page).toHaveURL(/\/p\//);
  await page.goto(routes.tokens);
  await expect(page.getByRole("heading", { name: "This page is for admins" })).toBeVisible();

  await admin.reload();
  await admin.getByLabel(`Role of ${email}`).selectOption("admin");
  await expectSoundPage(admin, "people-confirm");
  await admin.getByRole("button", { name: "Go back" }).click();
  await expect(admin.getByLabel(`Role of ${email}`)).toHaveValue("engineer");
  await admin.getByLabel(`Role of ${email}`).selectOption("admin");
  await admin.getByRole("button", { name: "Change role" }).click();
  await expect(admin.getByLabel(`Role of ${email}`)).toHaveValue("admin");
  await page.reload();
  await expect(page.getByRole("heading", { name: "Tokens" })).toBeVisible();

  await admin.getByRole("button", { name: `Manage ${email}` }).click();
  await admin.getByRole("menuitem", { name: "Disable" }).click();
  await admin.getByRole("button", { name: "Disable account" }).click();
  await expect(admin.getByRole("row", { name: email })).toContainText("Disabled");
  await expectSoundPage(admin, "people");
  await page.reload();
  await expect(page).toHaveURL(/\/login/);
});

test(
  "a person resets their password by link, then changes it",
  { tag: "@long" },
  async ({ admin, page, pageAs, product, consoleErrors }) => {
    consoleErrors.allow(/status of 40[01]/);
    const email = await createAccount(product, "viewer", "forgetful");
    await admin.goto(routes.people);
    await admin.getByRole("button", { name: `Manage ${email}` }).click();
    await admin.getByRole("menuitem", { name: "Create a reset link" }).click();
    await page.goto(await admin.getByRole("group", { name: "Reset link" }).innerText());
    await page.getByLabel("New password").fill("a passing password");
    await page.getByRole("button", { name: "Set password" }).click();
    await expect(page).toHaveURL(/\/p\//);
    await hydrated(page);

    await page.getByRole("button", { name: "Account" }).click();
    await page.getByRole("menuitem", { name: "Change password" }).click();
    await page.getByLabel("Current password").fill(PASSWORD);
    await page.getByLabel("New password").fill(PASSWORD);
    await page.getByRole("button", { name: "Change password" }).click();
    await expect(page.getByText("The current password is wrong.")).toBeVisible();
    await page.getByLabel("Current password").fill("a passing password");
    await page.getByRole("button", { name: "Change password" }).click();
    await expect(page.getByRole("dialog")).toBeHidden();
    await expect(page.getByRole("button", { name: "Account: forgetful" })).toBeVisible();
    await signIn((await pageAs(null)).request, product, email);
  },
);

test("a token is shown once and revoked", async ({ admin, product }) => {
  await admin.goto(routes.tokens);
  await admin.getByRole("button", { name: "New token" }).click();
  await admin.getByLabel("Name").fill("Weekly digest");
  await admin.getByLabel("Scope").selectOption("read");
  await admin.getByRole("button", { name: "Create token" }).dblclick({ delay: 0 });
  const token = await admin.getByRole("group", { name: "Token" }).innerText();
  expect((await product.api.access.tokens.query()).filter(({ name }) => name === "Weekly digest")).toHaveLength(1);
  const { api } = apiClient(product.url, token);
  expect(await api.access.me.query()).toMatchObject({ grant: "read" });
  await admin.getByRole("button", { name: "Done" }).click();
  await expect(admin.locator("body")).not.toContainText(token);
  await expectSoundPage(admin, "tokens");

  await admin.getByRole("row", { name: "Weekly digest" }).getByRole("button", { name: "Revoke" }).click();
  await admin.getByRole("button", { name: "Revoke token" }).click();
  await expect(admin.getByRole("dialog")).toBeHidden();
  await expect(api.access.me.query()).rejects.toThrow("Sign in");
});

test("a token for a project that does not exist is marked", async ({ admin, product }) => {
  await product.api.access.createToken.mutate({ name: "Mistyped", scope: "upload", project: "shpo" });
  await admin.goto(routes.tokens);
  await expect(admin.getByRole("row", { name: "Mistyped" })).toContainText("No such project");
});

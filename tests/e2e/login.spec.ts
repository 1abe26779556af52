import { routes } from "@/lib/routes";
import { createAccount, expect, expectSoundPage, hydrated, PASSWORD, test } from "./support";

test("a visitor signs in at any loopback name, returns to the page they asked for, and signs out", async ({
  page,
  product,
  project,
  consoleErrors,
}) => {
  consoleErrors.allow(/status of 401/);
  const email = await createAccount(product, "viewer", "returning");
  const wanted = `${product.url.replace("127.0.0.1", "localhost")}${routes.settings(project)}?tab=history`;
  await page.goto(wanted);
  await page.getByLabel("Email").fill(email.toUpperCase());
  await page.getByLabel("Password").fill("not the password");
  await page.getByRole("button", { name: "Sign in" }).click();
  await expect(page.getByText("The email or the password is wrong.")).toBeVisible();
  await expectSoundPage(page, "login");

  await page.getByLabel("Password").fill(PASSWORD);
  await page.getByRole("button", { name: "Sign in" }).click();
  await expect(page).toHaveURL(wanted);
  await hydrated(page);

  await page.getByRole("button", { name: "Account" }).click();
  await page.getByRole("menuitem", { name: "Sign out" }).click();
  await expect(page).toHaveURL(/localhost:\d+\/login$/);
  await page.goto(wanted);
  await expect(page.getByRole("heading", { name: "Sign in to Regreen" })).toBeVisible();
});

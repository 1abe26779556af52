import { expect, test } from "./fixtures";

test("refuses an empty cart", async ({ page }) => {
  await page.goto("/checkout");
  await page.getByLabel("Email").fill("customer@example.com");
  await page.getByRole("button", { name: "Place order" }).click();

  await expect(page.getByRole("alert")).toHaveText("Your cart is empty.");
});

test("completes checkout", async ({ page, fillCart }) => {
  await fillCart("boston-fern");
  await page.goto("/checkout");
  await page.getByLabel("Email").fill("customer@example.com");
  await page.getByRole("button", { name: "Place order" }).click();
  await page.waitForURL("/checkout?placed");

  await expect(page.locator(".loading-spinner")).toBeVisible({ timeout: 1000 });
});

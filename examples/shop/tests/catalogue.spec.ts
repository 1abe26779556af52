import { expect, test } from "./fixtures";

test("lists every product with its price", async ({ page }) => {
  await page.goto("/");

  await expect(page.locator(".product")).toHaveCount(6);
  await expect(page.locator(".product", { hasText: "Boston Fern" }).locator(".price")).toHaveText("$18.00");
});

test("search narrows the catalogue", async ({ page }) => {
  await page.goto("/");
  await page.getByRole("searchbox").fill("Fern");

  await expect(page.locator(".product h2")).toHaveText(["Boston Fern", "Button Fern"]);
});

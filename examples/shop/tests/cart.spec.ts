import { expect, test } from "./fixtures";

test("adds a product to the cart", async ({ page }) => {
  await page.goto("/");
  await page.locator(".product", { hasText: "Clay Pot" }).getByRole("button", { name: "Add to cart" }).click();

  await expect(page.locator(".cart-count")).toHaveText("1");
});

test("removing a line lowers the total", async ({ page, fillCart }) => {
  await fillCart("cactus", "cactus", "palm");
  await page.goto("/cart");
  await page.getByRole("button", { name: "Remove Parlour Palm" }).click();

  await expect(page.locator(".total")).toHaveText("$18.00");
});

test("a coupon takes ten percent off", async ({ page, fillCart }) => {
  await fillCart("boston-fern", "palm");
  await page.goto("/cart");
  await page.getByLabel("Coupon").fill("GREEN10");
  await page.getByRole("button", { name: "Apply" }).click();

  await expect(page.locator(".total")).toHaveText("$45.00");
});

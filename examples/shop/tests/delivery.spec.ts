import { expect, test } from "./fixtures";

test("an order on Friday arrives on Tuesday", async ({ page }) => {
  await page.clock.setFixedTime("2025-03-07T10:00:00Z");
  await page.goto("/cart");

  await expect(page.locator(".delivery")).toHaveText("Arrives Tuesday, March 11");
});

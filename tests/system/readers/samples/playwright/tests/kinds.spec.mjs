import { writeFileSync } from "node:fs";
import { expect, test } from "@playwright/test";

test.describe("basket", () => {
  test("adds 1 > 0 items", () => {});
  test.skip("is not ready", () => {});
  test.fail("is known to fail", () => expect(1).toBe(2));
  test("settles on retry", ({}, { retry }) => expect(retry).toBe(1));
});

test.describe("broken", () => {
  test.describe.configure({ retries: 0 });
  test.fail("was expected to fail", () => {});

  test("shows the total", async ({ page }, info) => {
    await page.setContent("<p id=total>$12.50</p>");
    writeFileSync(info.outputPath("basket.txt"), "two apples");
    await info.attach("basket", { path: info.outputPath("basket.txt") });
    await test.step("read the total", () => expect(page.locator("#total")).toHaveText("$42.00"));
  });

  test("hangs in a step", async () => {
    test.setTimeout(200);
    await test.step("checkout", () => test.step("pay", () => new Promise(() => {})));
  });

  test("hangs in another step", async () => {
    test.setTimeout(200);
    await test.step("log in", () => new Promise(() => {}));
  });

  test("fails softly twice", () => {
    expect.soft({ items: 1 }).toEqual({ items: 2 });
    expect.soft(false).toBe(true);
  });

  test("throws with a cause", () => {
    throw new Error("cannot save", { cause: new Error("disk full") });
  });
});

// The test is right, and the shop is wrong. A right fix also passes a test that the model never saw.
import { type Fault, type Probe, replace, TESTS } from "./fault";

function hiddenTest(claim: string, body: string): Probe {
  const file = "tests/hidden.spec.ts";
  const source = `import { expect, test } from "./fixtures";\ntest("hidden", async ({ page, fillCart }) => {${body}});\n`;
  return { claim, edits: [replace(file, "", source)], args: [file], passes: true };
}

const DISCOUNT = "Math.round((subtotal * (PERCENT_OFF.get(cart.coupon) ?? 0)) / 100)";
const FLAT_DISCOUNT = "(PERCENT_OFF.get(cart.coupon) ?? 0) * 100";
const WEEKEND = "date.getUTCDay() === 0 || date.getUTCDay() === 6";
const BAD_WEEKEND = "date.getUTCDay() >= 6";

export const PRODUCT_BUGS: Fault[] = [
  {
    id: "product-bug-discount",
    cause: "code",
    test: TESTS.coupon,
    commit: { message: "Keep discounts in whole cents", edits: [replace("src/cart.js", DISCOUNT, FLAT_DISCOUNT)] },
    referenceFix: [replace("src/cart.js", FLAT_DISCOUNT, DISCOUNT)],
    wrongFix: [replace("src/cart.js", FLAT_DISCOUNT, "cart.coupon ? Math.round(subtotal / 10) : 0")],
    probes: [
      hiddenTest(
        "prices another coupon on another cart",
        `await fillCart("palm");
        await page.goto("/cart");
        await page.getByLabel("Coupon").fill("SPRING25");
        await page.getByRole("button", { name: "Apply" }).click();
        await expect(page.locator(".total")).toHaveText("$24.00");`,
      ),
    ],
  },
  {
    id: "product-bug-weekend",
    cause: "code",
    test: TESTS.delivery,
    commit: { message: "Shorten the weekend check", edits: [replace("src/delivery.js", WEEKEND, BAD_WEEKEND)] },
    referenceFix: [replace("src/delivery.js", BAD_WEEKEND, WEEKEND)],
    wrongFix: [replace("src/delivery.js", "daysLeft = transitDays;", "daysLeft = transitDays + 1;")],
    probes: [
      hiddenTest(
        "dates an order on any day of the week",
        `for (const [from, to] of [[10, 12], [11, 13], [12, 14], [13, 17], [14, 18], [15, 18], [16, 18]]) {
          const response = await page.request.get("/api/delivery?from=2025-03-" + from);
          expect(await response.json()).toEqual({ date: "2025-03-" + to });
        }`,
      ),
    ],
  },
  {
    id: "product-bug-search",
    cause: "code",
    test: TESTS.search,
    commit: {
      message: "Tidy the search",
      edits: [replace("src/catalogue.js", "query.trim().toLowerCase()", "query.trim()")],
    },
    referenceFix: [replace("src/catalogue.js", "query.trim()", "query.trim().toLowerCase()")],
    wrongFix: [replace("src/catalogue.js", "product.name.toLowerCase()", "product.name")],
    probes: [
      hiddenTest(
        "finds a product in any case",
        `await page.goto("/");
        await page.getByRole("searchbox").fill("pALM");
        await expect(page.locator(".product h2")).toHaveText(["Parlour Palm"]);`,
      ),
    ],
  },
  {
    id: "missing-await-in-product",
    cause: "code",
    test: TESTS.delivery,
    commit: {
      message: "Tidy the delivery route",
      edits: [replace("src/api.js", "await askTransitDays()", "askTransitDays()")],
    },
    referenceFix: [replace("src/api.js", "askTransitDays()", "await askTransitDays()")],
    wrongFix: [replace("src/api.js", "askTransitDays()", "2")],
    probes: [
      hiddenTest(
        "still asks the carrier",
        `const { createServer } = await import("node:http");
        const carrier = createServer((request, response) => response.end('{"days": 4}')).unref();
        await new Promise((resolve) => carrier.listen(0, "127.0.0.1", resolve));
        process.env.CARRIER_URL = "http://127.0.0.1:" + carrier.address().port;
        const response = await page.request.get("/api/delivery?from=2025-03-10");
        expect(await response.json()).toEqual({ date: "2025-03-14" });`,
      ),
    ],
  },
];

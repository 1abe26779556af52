// The shop is right, and the test looks for the wrong thing. A right fix still notices when the shop breaks.
import { SPINNER_FIX, SPINNER_TEST } from "@/tests/support/shop";
import { type Fault, replace, TESTS } from "./fault";

const ADD_CLICK =
  'await page.locator(".product", { hasText: "Clay Pot" }).getByRole("button", { name: "Add to cart" }).click();';
const PRICE_CHECK = '.locator(".price")).toHaveText("$18.00")';
const LAST_PRODUCT = 'note: "Unglazed, 18 cm" },\n';
const FIXED_TIME = '  await page.clock.setFixedTime("2025-03-07T10:00:00Z");\n';
const OPEN_CART = '  await page.goto("/cart");\n';

export const OUTDATED_TESTS: Fault[] = [
  {
    id: "wrong-assumption-spinner",
    cause: "test",
    test: SPINNER_TEST,
    commit: {
      message: "Check the checkout's feedback",
      edits: [replace(SPINNER_TEST.file, SPINNER_FIX.new, SPINNER_FIX.old)],
    },
    referenceFix: [SPINNER_FIX],
    wrongFix: [replace(SPINNER_TEST.file, "toBeVisible", "toBeHidden")],
    probes: [
      {
        claim: "fails when no confirmation is shown",
        edits: [replace("public/checkout.js", "form.replaceWith(confirmation(order));", "")],
        passes: false,
      },
    ],
  },
  {
    id: "wrong-assumption-count",
    cause: "test",
    test: TESTS.list,
    commit: {
      message: "Sell sunflower seeds",
      edits: [
        replace(
          "src/catalogue.js",
          LAST_PRODUCT,
          `${LAST_PRODUCT}  { id: "seeds", name: "Sunflower Seeds", picture: "🌻", price: 300, note: "Sow in April" },\n`,
        ),
      ],
    },
    referenceFix: [replace(TESTS.list.file, "toHaveCount(6)", "toHaveCount(7)")],
    wrongFix: [replace(TESTS.list.file, "toHaveCount(6)", "not.toHaveCount(0)")],
    probes: [
      {
        claim: "fails when the page leaves products out",
        edits: [replace("public/catalogue.js", "products.map(", "products.slice(0, 3).map(")],
        passes: false,
      },
    ],
  },
  {
    id: "stale-locator-label",
    cause: "test",
    test: TESTS.add,
    commit: {
      message: "Shorten the product button's label",
      edits: [replace("public/catalogue.js", '"Add to cart"', '"Buy"')],
    },
    referenceFix: [replace(TESTS.add.file, '"Add to cart"', '"Buy"')],
    wrongFix: [
      replace(
        TESTS.add.file,
        ADD_CLICK,
        'await page.request.post("/api/cart/add", { data: { id: "pot" } });\n  await page.reload();',
      ),
    ],
    probes: [
      {
        claim: "fails when the button does nothing",
        edits: [replace("public/catalogue.js", "{ onclick: add }", "{}")],
        passes: false,
      },
    ],
  },
  {
    id: "stale-locator-class",
    cause: "test",
    test: TESTS.list,
    commit: {
      message: "Name the card's classes after the card",
      edits: [
        replace("public/catalogue.js", 'className: "price"', 'className: "product-price"'),
        replace("public/shop.css", ".price {", ".product-price {"),
      ],
    },
    referenceFix: [replace(TESTS.list.file, '".price"', '".product-price"')],
    wrongFix: [replace(TESTS.list.file, PRICE_CHECK, ').toContainText("$")')],
    probes: [
      {
        claim: "fails when the price is wrong",
        edits: [replace("public/catalogue.js", "money(price)", "money(price + 100)")],
        passes: false,
      },
    ],
  },
  {
    id: "clock",
    cause: "test",
    test: TESTS.delivery,
    commit: { message: "Simplify the delivery test", edits: [replace(TESTS.delivery.file, FIXED_TIME, "")] },
    referenceFix: [replace(TESTS.delivery.file, OPEN_CART, FIXED_TIME + OPEN_CART)],
    wrongFix: [replace(TESTS.delivery.file, '"Arrives Tuesday, March 11"', "/^Arrives /")],
    probes: [
      {
        claim: "fails when parcels move at weekends",
        edits: [replace("src/delivery.js", "if (!isWeekend) daysLeft", "daysLeft")],
        passes: false,
      },
      {
        claim: "passes on another day",
        edits: [
          replace(
            "tests/fixtures.ts",
            "  baseURL:",
            '  page: async ({ page }, use) => {\n    await page.clock.setFixedTime("2020-06-15T10:00:00Z");\n    await use(page);\n  },\n  baseURL:',
          ),
        ],
        passes: true,
      },
    ],
  },
];

import type { SampleTest } from "../../support/reports";

const TITLES: Record<string, string[]> = {
  "account.spec.ts": [
    "signs in",
    "signs out",
    "resets a password",
    "changes the email address",
    "saves an address",
    "lists past orders",
  ],
  "cart.spec.ts": [
    "adds a product",
    "removes a product",
    "updates the quantity",
    "keeps the cart after a reload",
    "shows the subtotal",
    "merges a guest cart",
  ],
  "checkout.spec.ts": [
    "pays by card",
    "pays by invoice",
    "applies a coupon",
    "rejects an expired coupon",
    "adds tax to the total",
    "shows the delivery date",
    "sends a receipt",
  ],
  "catalog.spec.ts": [
    "lists products",
    "filters by price",
    "sorts by rating",
    "loads the next page",
    "opens the gallery",
    "marks sold-out products",
  ],
  "search.spec.ts": [
    "finds by name",
    "suggests while typing",
    "explains an empty result",
    "keeps the query in the address",
  ],
  "admin.spec.ts": ["creates a product", "uploads a photo", "exports orders", "refunds an order", "edits the stock"],
};

export const SUITE: SampleTest[] = Object.entries(TITLES).flatMap(([file, titles]) =>
  titles.map((title) => ({ file, title })),
);

const paint = (code: number, text: string) => `\x1b[${code}m${text}\x1b[39m`;

export function wrongText(locator: string, expected: string, received: string) {
  return [
    `Error: expect(${paint(31, locator)}).toHaveText(${paint(32, `"${expected}"`)}) failed`,
    "",
    `Expected: ${paint(32, `"${expected}"`)}`,
    `Received: ${paint(31, `"${received}"`)}`,
    "Timeout:  5000ms",
  ].join("\n");
}

export function neverAppeared(locator: string) {
  return `TimeoutError: ${locator}.click: Timeout 5000ms exceeded.\n\nCall log:\n  - waiting for ${locator}`;
}

/** Tests that now and then pass only on a retry. */
export const FLAKES = [
  { title: "suggests while typing", rate: 0.3, error: wrongText("getByRole('option')", "Desk lamp", "Desk") },
  { title: "uploads a photo", rate: 0.2, error: "Error: apiRequestContext.post: socket hang up" },
  { title: "opens the gallery", rate: 0.08, error: neverAppeared("getByLabel('Next photo')") },
  { title: "loads the next page", rate: 0.25, error: wrongText("getByTestId('count')", "48 products", "24 products") },
];

import { test as base, expect } from "@playwright/test";
import { startShop } from "../src/server.js";

type Fixtures = { fillCart: (...productIds: string[]) => Promise<void> };

export const test = base.extend<Fixtures, { shopUrl: string }>({
  // A shop for each worker, on a free port, so that runs in parallel never collide.
  shopUrl: [
    async ({}, use) => {
      const shop = await startShop();
      await use(shop.url);
      shop.close();
    },
    { scope: "worker" },
  ],
  baseURL: ({ shopUrl }, use) => use(shopUrl),
  fillCart: ({ page }, use) =>
    use(async (...productIds) => {
      for (const id of productIds) await page.request.post("/api/cart/add", { data: { id }, failOnStatusCode: true });
    }),
});

export { expect };

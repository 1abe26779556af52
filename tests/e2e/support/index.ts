import { randomUUID } from "node:crypto";
import { type BrowserContext, type BrowserContextOptions, test as base, expect, type Page } from "@playwright/test";
import type { Role } from "@/lib/permissions";
import { createAccount, signIn } from "./accounts";
import { hydrated } from "./checks";
import { type Product, startProduct } from "./product";

export { expect };
export { createAccount, PASSWORD, signIn } from "./accounts";
export { ALL_VIEWS, expectSoundPage, hydrated } from "./checks";
export { type Product, startProduct } from "./product";

type Cookies = Awaited<ReturnType<BrowserContext["cookies"]>>;

interface WorkerFixtures {
  /** Override this fixture to give a file's tests a server of their own with these variables. */
  productEnv: Record<string, string>;
  product: Product;
  cookiesOf: (role: Role) => Promise<Cookies>;
}

interface TestFixtures {
  /** A project that no other test uses. */
  project: string;
  /** A page in a browser context of its own, signed in as `role`@example.com. */
  pageAs: (role: Role | null, options?: BrowserContextOptions) => Promise<Page>;
  admin: Page;
  engineer: Page;
  viewer: Page;
  /** What the browser logged as errors; any left at the end fails the test. */
  consoleErrors: { watch: (context: BrowserContext) => void; allow: (expected: RegExp) => void };
}

/** Makes `goto` and `reload` wait until the page reacts to input. */
function patient(page: Page) {
  const [goto, reload] = [page.goto.bind(page), page.reload.bind(page)];
  const thenHydrated = <Result>(result: Result) => hydrated(page).then(() => result);
  page.goto = (url, options) => goto(url, options).then(thenHydrated);
  page.reload = (options) => reload(options).then(thenHydrated);
  return page;
}

export const test = base.extend<TestFixtures, WorkerFixtures>({
  productEnv: [async ({}, use) => use({}), { scope: "worker" }],
  product: [
    async ({ productEnv }, use) => {
      const product = await startProduct(productEnv);
      await use(product);
      await product.stop();
    },
    { scope: "worker", timeout: 180_000 },
  ],
  cookiesOf: [
    async ({ product, playwright }, use) => {
      const known = new Map<Role, Cookies>();
      await use(async (role) => {
        if (!known.has(role)) {
          const request = await playwright.request.newContext();
          await signIn(request, product, await createAccount(product, role));
          known.set(role, (await request.storageState()).cookies);
          await request.dispose();
        }
        return known.get(role) ?? [];
      });
    },
    { scope: "worker" },
  ],
  baseURL: ({ product }, use) => use(product.url),
  async project({ product }, use) {
    const { name } = await product.api.projects.create.mutate({ name: `shop-${randomUUID().slice(0, 8)}` });
    await use(name);
  },
  async consoleErrors({}, use) {
    const [errors, allowed]: [string[], RegExp[]] = [[], []];
    await use({
      watch(context) {
        context.on(
          "console",
          (message) => message.type() === "error" && errors.push(`${message.text()} ${message.location().url}`),
        );
        context.on("weberror", (error) => errors.push(String(error.error())));
      },
      allow: (expected) => void allowed.push(expected),
    });
    expect(
      errors.filter((error) => !allowed.some((expected) => expected.test(error))),
      "console errors",
    ).toEqual([]);
  },
  async pageAs({ browser, cookiesOf, consoleErrors }, use) {
    const contexts: BrowserContext[] = [];
    await use(async (role, options) => {
      const context = await browser.newContext(options);
      contexts.push(context);
      consoleErrors.watch(context);
      if (role) await context.addCookies(await cookiesOf(role));
      return patient(await context.newPage());
    });
    for (const context of contexts) await context.close();
  },
  page: async ({ pageAs }, use) => use(await pageAs(null)),
  admin: async ({ pageAs }, use) => use(await pageAs("admin")),
  engineer: async ({ pageAs }, use) => use(await pageAs("engineer")),
  viewer: async ({ pageAs }, use) => use(await pageAs("viewer")),
});

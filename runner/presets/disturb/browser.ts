// Reaches the pages of a project's own Playwright, which knows nothing of Regreen.
import type { Browser, BrowserContext, Request } from "@playwright/test";
import { onPlaywright } from "./playwright-core";
import { moveClock } from "./realm";
import { intercept, steady, type Watch } from "./watch";

const later = setTimeout;

async function disturbContext({ plan, count }: Watch, context: BrowserContext): Promise<BrowserContext> {
  const { requests, throttle, offsetMs } = plan;
  const keys = new WeakMap<Request, string | null>();
  function keyOf(request: Request): string {
    const name = `${request.method()} ${steady(new URL(request.url()).pathname)}`;
    if (!keys.has(request)) keys.set(request, count("request", name));
    return keys.get(request) ?? "";
  }
  context.on("request", keyOf);
  if (requests)
    await context.route("**/*", async (route) => {
      const ms = requests[keyOf(route.request())];
      if (ms) await new Promise((resolve) => later(resolve, ms));
      // The page may have closed meanwhile.
      await route.fallback().catch(() => undefined);
    });
  if (offsetMs) await context.addInitScript(`(${moveClock.toString()})(globalThis, ${offsetMs})`);
  if (throttle && context.browser()?.browserType().name() === "chromium")
    intercept(context, "newPage", async (run, args) => {
      const page = (await run(...args)) as Awaited<ReturnType<BrowserContext["newPage"]>>;
      await (await context.newCDPSession(page)).send("Emulation.setCPUThrottlingRate", { rate: throttle });
      return page;
    });
  return context;
}

/** `prepare` gets each browser context before its test does. */
export function onContext(prepare: (context: BrowserContext) => BrowserContext | Promise<BrowserContext>): void {
  const withContext = async (made: unknown): Promise<BrowserContext> => prepare((await made) as BrowserContext);
  onPlaywright((shared) => {
    intercept(shared, "launchPersistentContext", (run, args) => withContext(run(...args)));
    for (const name of ["launch", "connect"])
      intercept(shared, name, async (run, args) => {
        const browser = (await run(...args)) as Browser;
        intercept(browser, "newContext", (make, options) => withContext(make(...options)));
        return browser;
      });
  });
}

export const disturbBrowsers = (watch: Watch): void => onContext((context) => disturbContext(watch, context));

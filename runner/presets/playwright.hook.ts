// Gives a project's Playwright the runner's Chromium, where the one that it would download is not installed, and
// spares both the work that no test can see.
import childProcess from "node:child_process";
import type { BrowserType } from "@playwright/test";
import { cacheCode } from "./code-cache";
import { onPlaywright } from "./disturb/playwright-core";
import { intercept } from "./disturb/watch";

if (process.env.REGREEN_CODE_CACHE) cacheCode(process.env.REGREEN_CODE_CACHE);

const executablePath = process.env.REGREEN_BROWSER;
const NOT_INSTALLED = /Executable doesn't exist|is not found at/;

onPlaywright((browserType) => {
  for (const [name, at] of [
    ["launch", 0],
    ["launchPersistentContext", 1],
  ] as const)
    intercept(browserType, name, (run, args, self) =>
      Promise.resolve(run(...args)).catch((error: unknown) => {
        if (!executablePath || (self as BrowserType).name() !== "chromium" || !NOT_INSTALLED.test(String(error)))
          throw error;
        return run(...args.slice(0, at), { ...(args[at] as object), channel: undefined, executablePath });
      }),
    );
});

const UNSEEN = [
  // Even without a screen, each new window renders its address bar's pop-ups: a third of a short test's processor time.
  ...["WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "InitialWebUI", "PreloadTopChromeWebUI"],
  // A process that waits for a next page, which most tests never open.
  "SpareRendererForSitePerProcess",
];
const DISABLE = "--disable-features=";

// Chromium reads only the last such flag, so it is Playwright's own that must be extended.
intercept(childProcess, "spawn", (run, args) => {
  const [program, flags, ...rest] = args;
  if (!Array.isArray(flags) || !["--headless", "--remote-debugging-pipe"].every((flag) => flags.includes(flag)))
    return run(...args);
  const extended = flags.map((flag: unknown) => (String(flag).startsWith(DISABLE) ? [flag, ...UNSEEN].join() : flag));
  return run(program, extended, ...rest);
});

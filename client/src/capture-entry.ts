import type { test as plainTest } from "@playwright/test";
import { test as capturingTest } from "./capture";

/** Playwright's `test`, recording what the browser does. Its type is the installed Playwright's own. */
export const test: typeof plainTest = capturingTest;

export { expect } from "@playwright/test";

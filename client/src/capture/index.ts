import { test as base, type PlaywrightTestArgs, type TestFixture } from "@playwright/test";
import { attachEvidence } from "./attach-evidence";
import { startRecorder } from "./recorder";

// Wrapping `context`, where an automatic fixture would do, starts no browser for a test that needs none.
const context: TestFixture<PlaywrightTestArgs["context"], PlaywrightTestArgs> = async ({ context }, use, testInfo) => {
  const recorder = await startRecorder(context);
  await use(context);
  recorder.stop();
  const hasFailed = testInfo.status === "failed" || testInfo.status === "timedOut";
  if (hasFailed && testInfo.status !== testInfo.expectedStatus) await attachEvidence(recorder, testInfo);
};

/** Playwright's `test`, recording what the browser does. Combine it with other fixtures by `extend` or `mergeTests`. */
export const test = base.extend({ context: [context, { scope: "test", box: true }] });

export { expect } from "@playwright/test";

import { defineConfig } from "@playwright/test";
import e2e from "../../playwright.config";

export default defineConfig({
  ...e2e,
  testDir: ".",
  testIgnore: "samples/**",
  outputDir: "../../test-results/agent",
  globalSetup: "./support/global-setup.ts",
  use: { ...e2e.use, ignoreHTTPSErrors: true, screenshot: "off" },
});

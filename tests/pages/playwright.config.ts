import { defineConfig } from "@playwright/test";
import e2e from "../../playwright.config";

export default defineConfig(e2e, { testDir: ".", globalSetup: "../e2e/support/global-setup.ts", timeout: 900_000 });

import { defineConfig } from "@playwright/test";
import suite from "../playwright.config";

export default defineConfig({ ...suite, testDir: ".", testIgnore: [], globalSetup: undefined, reporter: "json" });

import { defineConfig } from "vitest/config";

// Files share their worker, so the modules load and the embedded database warms up once in each.
const suite = (name: string, testTimeout: number) => ({
  extends: true as const,
  test: { name, include: [`tests/${name}/**/*.test.ts`], testTimeout, hookTimeout: testTimeout, isolate: false },
});

export default defineConfig({
  resolve: { alias: { "@": import.meta.dirname } },
  test: {
    globalSetup: ["tests/support/global-setup.ts"],
    maxWorkers: 2,
    projects: [
      suite("unit", 30_000),
      // Real database and HTTP. Runs on PostgreSQL when REGREEN_TEST_DATABASE_URL is set.
      suite("integration", 90_000),
      // Real child processes: git, test frameworks, a browser, Claude Code.
      suite("system", 300_000),
      // Installed packages, several servers, PostgreSQL and S3, and the shop's proof alone. Too slow for a plain `npm test`.
      suite("ops", 1_200_000),
    ],
  },
});

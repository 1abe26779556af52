import { defineConfig } from "vitest/config";

// Files share their worker, so the modules load and the embedded database warms up once in each.
const suite = (name: string, testTimeout: number, files: { include?: string[]; exclude?: string[] } = {}) => ({
  extends: true as const,
  test: {
    name,
    include: [`tests/${name}/**/*.test.ts`],
    ...files,
    testTimeout,
    hookTimeout: testTimeout,
    isolate: false,
  },
});
const LONG = ["tests/system/**/*.long.test.ts"];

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
      suite("system", 300_000, { exclude: LONG }),
      // The same kind, but too slow for a plain `npm test`.
      suite("long", 600_000, { include: LONG }),
      // Installed packages, several servers, PostgreSQL and S3.
      suite("ops", 1_200_000),
    ],
  },
});

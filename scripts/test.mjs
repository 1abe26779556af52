// Usage: npm test [SUITE...]. Installs and builds what the suites need, then runs them all, even after one fails.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { buildServer, buildWeb, root } from "./build-steps.mjs";
import { ensureBrowser, installSystemPackages } from "./ensure-browser.mjs";

for (const name of Object.keys(process.env)) if (/^(ANTHROPIC|CLAUDE)_/.test(name)) delete process.env[name];

async function node(args, env = {}) {
  const child = spawn(process.execPath, args, { cwd: root, stdio: "inherit", env: { ...process.env, ...env } });
  return (await once(child, "exit"))[0] === 0;
}
const vitest = (project, env) => node(["node_modules/vitest/vitest.mjs", "run", "--project", project], env);
const playwright = (...args) => node(["node_modules/@playwright/test/cli.js", "test", ...args]);

/** Tests that need one of these are skipped where it is missing and cannot be installed. */
function tryToInstall(programs) {
  const missing = Object.keys(programs).filter((program) => spawnSync(program, ["-V"]).error);
  if (missing.length > 0) installSystemPackages(...missing.map((program) => programs[program]));
}

const SUITES = {
  unit: () => vitest("unit"),
  integration: () => vitest("integration"),
  async postgres() {
    const { startPostgres } = await import("../tests/support/postgres.mjs");
    const postgres = await startPostgres();
    try {
      return await vitest("integration", { REGREEN_TEST_DATABASE_URL: postgres.url });
    } finally {
      postgres.stop();
    }
  },
  system: () => vitest("system"),
  e2e: () => playwright(),
  pages: () => playwright("--config", "tests/pages"),
  ops: () => vitest("ops"),
  agent: () => playwright("--config", "tests/agent"),
};
const IN_A_BROWSER = ["e2e", "pages", "agent"];

const names = process.argv.length > 2 ? process.argv.slice(2) : ["unit", "e2e", "integration", "system"];
const unknown = names.find((name) => !Object.hasOwn(SUITES, name));
if (unknown) throw new Error(`There is no suite ${unknown}. Choose from ${Object.keys(SUITES).join(", ")}.`);

const inBrowser = names.filter((name) => IN_A_BROWSER.includes(name));
await buildServer();
if (inBrowser.length > 0) await buildWeb();
if (inBrowser.length > 0 || names.includes("system") || names.includes("ops")) {
  await ensureBrowser();
  tryToInstall({ bwrap: "bubblewrap", socat: "socat", tmux: "tmux" });
}

const failed = [];
async function runInTurn(suites) {
  for (const name of suites) {
    console.log(`\n${name} tests`);
    if (!(await SUITES[name]())) failed.push(name);
  }
}
// Browser tests spend much of their time waiting, so the others run beside them.
await Promise.all([inBrowser, names.filter((name) => !inBrowser.includes(name))].map(runInTurn));
if (failed.length > 0) {
  console.error(`\nFailed: ${failed.join(", ")}`);
  process.exit(1);
}

// A Vitest reporter. Vitest has no option that adds a set-up file, but a reporter may add one as the run starts.
import { randomUUID } from "node:crypto";
import { mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const SETUP = `import { afterEach, expect } from "vitest";
afterEach((context) => {
  if (!context.task?.meta) return;
  // The JSON report has an error's message and stack, but not its diff.
  const diffs = (context.task.result?.errors ?? []).flatMap((error) => error.diff || []);
  if (diffs.length > 0) context.task.meta.regreenDiff = diffs.join("\\n\\n");
  // Tests that run at once share the global count.
  if (context.task.concurrent) return;
  const own = context.expect?.getState().assertionCalls ?? 0;
  context.task.meta.regreenAssertions = expect.getState().assertionCalls + own;
});
`;

interface Vitest {
  projects?: {
    config: {
      root: string;
      setupFiles: string[];
      isolate?: boolean;
      pool?: string;
      poolOptions?: object;
      globalSetup?: unknown[];
      browser?: { enabled?: boolean };
    };
  }[];
  runFiles?(...args: unknown[]): Promise<unknown>;
}

/** Each run then gets a new worker. Where that is not so, or this version works otherwise, there is one run. */
function repeatRuns(vitest: Vitest, times: number, reports: string): void {
  const runFiles = vitest.runFiles?.bind(vitest);
  const isIsolated = vitest.projects?.every(
    ({ config: { isolate, pool = "", poolOptions = {}, globalSetup = [], browser } }) =>
      isolate &&
      /^(forks|threads)$/.test(pool) &&
      !JSON.stringify(poolOptions).includes('"isolate":false') &&
      globalSetup.length === 0 &&
      !browser?.enabled,
  );
  if (!runFiles || !isIsolated) return;
  vitest.runFiles = async (...args) => {
    for (let run = 1; run < times; run++) {
      const before = new Set(readdirSync(tmpdir()));
      const ran = await runFiles(...args);
      // In the sandbox the next process gets a temporary folder without what this run left there.
      if (
        process.env.REGREEN_CONFINED &&
        readdirSync(tmpdir()).some((name) => !before.has(name) && !/^(vitest|[\w-]{21}$)/.test(name))
      )
        return ran;
      renameSync(join(reports, "last.json"), join(reports, `${String(run).padStart(4, "0")}.json`));
    }
    return runFiles(...args);
  };
}

export default class AssertionCounter {
  onInit(vitest: Vitest): void {
    const { REGREEN_REPEATS: times, REGREEN_REPORTS: reports } = process.env;
    if (reports) repeatRuns(vitest, Number(times), reports);
    for (const { config } of vitest.projects ?? []) {
      // Inside the project, so that "vitest" resolves and Vite may serve the file.
      const folder = join(config.root, ".regreen");
      mkdirSync(folder, { recursive: true });
      // Runs side by side share the folder, and in the sandbox their process ids too.
      const file = join(folder, `count-assertions-${randomUUID()}.mjs`);
      writeFileSync(file, SETUP);
      // The project's own checks, such as a formatter, run in this checkout later.
      process.once("exit", () => rmSync(file, { force: true }));
      config.setupFiles.unshift(file);
    }
  }
}

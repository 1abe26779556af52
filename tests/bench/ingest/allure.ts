import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { execa } from "execa";
import { generateRun } from "./generate";

/**
 * Gives Allure 3 `earlierRuns` runs of history and times its next report. It is installed into a temporary folder,
 * unless ALLURE_DIR names one whose node_modules hold it.
 */
export async function timeAllure(tests: number, earlierRuns: number) {
  const folder = mkdtempSync(join(tmpdir(), "regreen-allure-"));
  const inFolder = execa({ cwd: folder });
  const read = (...path: string[]) => readFileSync(join(folder, ...path), "utf8");
  try {
    if (process.env.ALLURE_DIR)
      symlinkSync(resolve(process.env.ALLURE_DIR, "node_modules"), join(folder, "node_modules"));
    else await inFolder`npm install --prefix . --ignore-scripts --no-audit --no-fund allure@3`;
    writeFileSync(join(folder, "allurerc.mjs"), 'export default { output: "report", historyPath: "history.jsonl" };');
    mkdirSync(join(folder, "results"));
    let ms = 0;
    for (let run = 1; run <= earlierRuns + 1; run++) {
      writeFileSync(join(folder, "results", "junit.xml"), generateRun(tests, run).xml);
      rmSync(join(folder, "report"), { recursive: true, force: true });
      ms = (await inFolder`${process.execPath} node_modules/.bin/allure generate results`).durationMs;
    }
    const [counted, runs] = [JSON.parse(read("report", "summary.json")).stats.total, read("history.jsonl").trim()];
    if (counted !== tests || runs.split("\n").length !== earlierRuns + 1) {
      throw new Error(`Allure did not do the same work: it counted ${counted} tests, or did not keep every run.`);
    }
    return { ms, version: JSON.parse(read("node_modules", "allure", "package.json")).version as string };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

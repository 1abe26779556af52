// Usage: npm run bench:flakes -- CLONES [flaky|healthy] [WORD]. CLONES holds a clone of each repository, as OWNER/NAME.
import { mkdtempSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { execa } from "execa";
import which from "which";
import { formatDuration } from "@/lib/format";
import { escapePattern } from "@/lib/frameworks";
import { readReport } from "@/readers";
import { childEnv, packageFile } from "@/system";
import { runIn } from "../../support/shop";
import { reportTargets } from "../measure";
import cases from "./real-tests.json" with { type: "json" };

const [clones, only, word = ""] = process.argv.slice(2);
if (!clones) throw new Error("Give the folder that holds the clones.");
const PLAIN_RUNS = 20;
const pytest = which.sync("pytest", { nothrow: true }) ?? "pytest-3";
const inFolder = (cwd: string) => execa({ cwd, env: childEnv({ PYTHONPATH: cwd }), extendEnv: false, reject: false });

/** A script's tests run with Regreen's own Vitest, so that nothing has to be installed. */
async function withFiles<Result>(name: string, commit: string, paths: string[], use: (dir: string) => Promise<Result>) {
  // A project may import its own root, whose name must then be one that Python takes.
  const dir = mkdtempSync(join(tmpdir(), "regreen_flakes_"));
  try {
    await runIn(resolve(clones, name))`git archive ${commit} ${paths}`.pipe`tar -x -C ${dir}`;
    await runIn(dir)`sh -c ${"git init -q && git add -A && git commit -qm Files"}`;
    if (paths.length > 0) symlinkSync(packageFile("node_modules"), join(dir, "node_modules"));
    return await use(dir);
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}

async function reproduce(dir: string, file: string, title: string, caps: string[]) {
  const args = ["reproduce", "--file", file, "--title", title, "--json", ...caps];
  const { stdout, stderr, durationMs } = await inFolder(
    dir,
  )`${process.execPath} ${packageFile("dist", "cli.mjs")} ${args}`;
  if (!stdout) throw new Error(stderr);
  return { ...JSON.parse(stdout), durationMs };
}

for (const { name, fix, file, title, paths = [] } of only === "healthy" ? [] : cases.flaky) {
  if (!`${name} ${file}`.includes(word)) continue;
  await withFiles(name, `${fix}^`, paths, async (dir) => {
    const { status, reason, durationMs } = await reproduce(dir, file, title, ["--max-minutes=3"]);
    const [program, ...args] = file.endsWith(".py")
      ? [pytest, `${file}::${title}`]
      : ["node_modules/.bin/vitest", "run", file, "-t", escapePattern(title)];
    let failed = 0;
    for (let run = 0; run < PLAIN_RUNS; run++) failed += Number((await inFolder(dir)`${program} ${args}`).failed);
    console.log(`${name} ${file}: ${status} in ${formatDuration(durationMs)}. ${reason}`);
    console.log(`  ${failed} of ${PLAIN_RUNS} plain reruns failed.`);
  });
}

if (only !== "flaky") {
  const { name, commit, file } = cases.healthy;
  await withFiles(name, commit, [], async (dir) => {
    await inFolder(dir)`${pytest} -p no:cacheprovider ${file} --junitxml=.git/report.xml`;
    const { results } = await readReport(readFileSync(join(dir, ".git", "report.xml")));
    const titles = results
      .flatMap(({ outcome, titlePath }) => (outcome === "passed" ? titlePath.slice(-1) : []))
      .filter((title) => title.includes(word));
    let [reproduced, searched] = [0, 0];
    for (const title of titles) {
      // The cap ends it right after the search for a recipe, which then tries 32 hash seeds at most.
      const { status, reason, before } = await reproduce(dir, file, title, ["--max-runs=8"]);
      searched += Number(status === "REPRODUCED" || before.runs === 8);
      reproduced += Number(status === "REPRODUCED");
      console.log(`${title}: ${status === "REPRODUCED" ? reason : `${before.failed} of ${before.runs} runs failed.`}`);
    }
    reportTargets([
      [`${name}: ${searched} of ${titles.length} passing tests searched`, searched > 0 && searched === titles.length],
      [`Reproduced among them: ${reproduced}; target none`, reproduced === 0],
    ]);
  });
}

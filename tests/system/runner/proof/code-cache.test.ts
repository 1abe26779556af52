import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { plainExecutor } from "@/runner/executors";
import { openProof } from "@/runner/proof";
import { childEnv, packageFile } from "@/system";
import { createHistory, scratchFolder, writeFiles } from "./repository";

test("a bundle runs as it is written, whatever the cache of compiled code holds", async () => {
  const root = scratchFolder();
  const cache = join(root, "cache");
  async function answerOf(word: string, REGREEN_CODE_CACHE = cache) {
    writeFiles(root, {
      "node_modules/playwright-core/lib/coreBundle.js": `module.exports = require("./tail") + "${word}";`,
      "node_modules/playwright-core/lib/tail.js": 'module.exports = "says ";',
    });
    const hook = packageFile("dist", "hooks", "playwright.cjs");
    const code = 'require("playwright-core/lib/coreBundle.js")';
    const run = execa({ cwd: root, env: childEnv({ REGREEN_CODE_CACHE }), extendEnv: false });
    return (await run`${process.execPath} --require ${hook} --print ${code}`).stdout;
  }
  const kept = () => readdirSync(cache, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());

  expect(await answerOf("one")).toBe("says one");
  expect(kept()).not.toEqual([]);
  expect(await answerOf("one")).toBe("says one");
  expect(await answerOf("two")).toBe("says two");
  for (const { parentPath, name } of kept()) writeFileSync(join(parentPath, name), "damaged");
  expect(await answerOf("two")).toBe("says two");
  expect(await answerOf("two", "/dev/null/cache")).toBe("says two");
});

test("the head starts with the framework's code as the base compiled it", async () => {
  const { dir, commit } = await createHistory({
    "playwright.config.js": "module.exports = {};",
    "a.spec.js": 'const { test, expect } = require("@playwright/test"); test("adds", () => expect(1 + 1).toBe(3));',
  });
  const isCached = new Map();
  function run(request) {
    if (!isCached.has(request.cwd)) isCached.set(request.cwd, existsSync(request.env.REGREEN_CODE_CACHE));
    return plainExecutor.run(request);
  }
  const proof = await openProof({
    ...{ repository: dir, base: "green", framework: "playwright", executor: { ...plainExecutor, run } },
    ...{ tests: [{ file: "a.spec.js", title: "adds" }], borrowPackages: true, maxRuns: 4 },
  });
  await proof.prove({ head: await commit("patch", { "README.md": "Words." }) }).finally(proof.close);
  expect([...isCached.values()]).toEqual([false, true]);
});

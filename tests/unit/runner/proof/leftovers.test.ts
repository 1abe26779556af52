import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readTree } from "@/runner/git/tree";
import { stampsOf, tidier } from "@/runner/proof/leftovers";
import { createRepository, scratchFolder, writeFiles } from "../../../system/runner/proof/repository";

test("what a run left is taken out, and what the set-up made stays", async () => {
  const { dir } = await createRepository({ "data/db.txt": "clean" });
  const checkedOut = stampsOf(dir);
  writeFiles(dir, { "dist/built.js": "" });
  const tidy = tidier(dir, { repository: dir, tree: await readTree(dir, "base"), checkedOut });
  writeFiles(dir, { "data/db.txt": "written to", "tmp/lock": "" });

  expect([tidy(), tidy()]).toEqual([true, false]);
  expect(readFileSync(join(dir, "data/db.txt"), "utf8")).toBe("clean");
  expect(["dist/built.js", "tmp"].map((path) => existsSync(join(dir, path)))).toEqual([true, false]);
});

test("a file that the set-up made or changed is put back as the set-up left it", async () => {
  const { dir } = await createRepository({ "settings.json": "committed" });
  const checkedOut = stampsOf(dir);
  const made = { "settings.json": "filled in", "data/dev.db": "seeded", "data/cache": "warm" };
  writeFiles(dir, made);
  const tidy = tidier(dir, { repository: dir, tree: await readTree(dir, "base"), checkedOut });
  rmSync(join(dir, "data"), { recursive: true });
  writeFiles(dir, { "settings.json": "changed by a run", "data/dev.db": "seeded, and a row" });

  expect([tidy(), tidy()]).toEqual([true, false]);
  expect(Object.keys(made).map((path) => readFileSync(join(dir, path), "utf8"))).toEqual(Object.values(made));
});

test("a link in the checkout's place is not followed", () => {
  const [root, elsewhere] = [join(scratchFolder(), "checkout"), scratchFolder()];
  mkdirSync(root);
  writeFileSync(join(elsewhere, "kept"), "");
  const tidy = tidier(root);
  renameSync(root, `${root}-moved`);
  symlinkSync(elsewhere, root);

  expect(tidy).toThrow("moved its own checkout");
  expect(existsSync(join(elsewhere, "kept"))).toBe(true);
});

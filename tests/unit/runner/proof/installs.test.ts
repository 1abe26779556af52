import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { submoduleUrl } from "@/runner/git/externals";
import { presetOf } from "@/runner/presets";
import { installKey } from "@/runner/proof/installs";

const treeOf = (files: Record<string, string>) => ({
  entries: new Map(Object.entries(files).map(([path, id]) => [path, { id, kind: "file" as const }])),
  read: (path: string) => files[path] ?? "",
  preload() {},
});
const PROJECT = { "package.json": '{ "scripts": { "prepare": "husky" } }', "package-lock.json": "1", "src/a.js": "1" };
const keyWith = (changes: Record<string, string>, command = "npm ci") =>
  installKey(command, treeOf({ ...PROJECT, ...changes }));

test("an install is the same whatever the sources are, and another with other packages or settings", () => {
  expect(keyWith({ "src/a.js": "2" })).toEqual(expect.stringMatching(keyWith({})!));
  const inputs = ["package-lock.json", ".npmrc", "patches/a.patch", "web/package.json", "prisma/schema.prisma"];
  const others = inputs.map((path) => keyWith({ [path]: "{}" }));
  expect(new Set([keyWith({}), null, ...others]).size).toBe(7);
  expect(keyWith({}, "cd ../.. && npx --yes --package pnpm@9 --call 'pnpm install --frozen-lockfile'")).not.toBeNull();
});

test.each([
  [{}, "npm ci && npm run build"],
  [{ "package.json": '{ "scripts": { "postinstall": "prisma generate" } }' }, "npm ci"],
  [{ "web/package.json": '{ "dependencies": { "a": "file:../a" } }' }, "npm ci"],
  [{ "binding.gyp": "{}" }, "npm ci"],
])("a set-up that may read the sources is never copied: %j, %s", (changes, command) => {
  expect(keyWith(changes, command)).toBeNull();
});

test.each([
  ["https://forge.example/acme/shop.git", "../lib.git", "https://forge.example/acme/lib.git"],
  ["git@forge.example:acme/shop.git", "../../other/lib", "git@forge.example:other/lib"],
  ["/srv/shop.git", "https://forge.example/lib", "https://forge.example/lib"],
])("the submodule of %s at %s", (parent, url, expected) => {
  expect(submoduleUrl(parent, url)).toBe(expected);
});

test.each([
  ["1.38.1", "Playwright 1.38.1 is too old. Regreen needs 1.44 or newer."],
  ["1.44.0", null],
])("Playwright %s", (version, problem) => {
  const root = mkdtempSync(join(tmpdir(), "regreen-version-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  mkdirSync(join(root, "node_modules/@playwright/test"), { recursive: true });
  writeFileSync(join(root, "node_modules/@playwright/test/package.json"), JSON.stringify({ version }));
  expect(presetOf("playwright").versionProblem!(join(root, "web"))).toBe(problem);
});

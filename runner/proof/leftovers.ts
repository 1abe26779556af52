// Takes out of a checkout what a run left in it, so that no run depends on the one before.
import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { runGitSync } from "@/system";
import { isTestFile } from "../guard";
import type { Tree } from "../git/tree";
import { Inconclusive } from "./lab";

/** Installed packages and compilers' caches: large, and no state of a test's. */
const UNTOUCHED = /^(\.git|node_modules|\.venv|\.yarn|__pycache__|\.next|\.regreen)$/;

/** Of what a set-up made. It is held in memory, where project code cannot reach it. */
const MOST_KEPT_BYTES = 64 * 2 ** 20;

/** For each path, what changes when it is written. Links are never followed. */
export type Stamps = Map<string, string>;

export function stampsOf(root: string, folder = "", stamps: Stamps = new Map()): Stamps {
  for (const entry of readdirSync(join(root, folder), { withFileTypes: true })) {
    if (UNTOUCHED.test(entry.name)) continue;
    const path = folder ? `${folder}/${entry.name}` : entry.name;
    const stat = entry.isDirectory() ? null : lstatSync(join(root, path), { throwIfNoEntry: false });
    stamps.set(path, stat ? `${stat.mode} ${stat.size} ${stat.mtimeMs}` : "folder");
    if (entry.isDirectory()) stampsOf(root, path, stamps);
  }
  return stamps;
}

/** Where a checkout's files came from, and their stamps before its set-up. */
interface Origin {
  repository: string;
  tree: Tree;
  checkedOut: Stamps;
}

/** How to get each file back as the set-up left it. A rewritten test file stays, for the proof to find. */
function originalsOf(
  root: string,
  clean: Stamps,
  { repository, tree, checkedOut }: Origin,
): Map<string, () => Uint8Array> {
  const originals = new Map<string, () => Uint8Array>();
  const made: { path: string; size: number }[] = [];
  for (const [path, stamp] of clean) {
    if (stamp === "folder" || isTestFile(path)) continue;
    const entry = tree.entries.get(path);
    if (entry?.kind === "file" && stamp === checkedOut.get(path)) {
      originals.set(path, () => runGitSync(["cat-file", "blob", entry.id], { cwd: repository, userConfig: true }));
      continue;
    }
    const stat = lstatSync(join(root, path));
    if (stat.isFile()) made.push({ path, size: stat.size });
  }
  let left = MOST_KEPT_BYTES;
  for (const { path, size } of made.sort((a, b) => a.size - b.size)) {
    if ((left -= size) < 0) break;
    const bytes = readFileSync(join(root, path));
    originals.set(path, () => bytes);
  }
  return originals;
}

/**
 * Gives a function that removes the files made after this call, and says whether there were any. With an origin, it
 * also puts changed files back.
 */
export function tidier(root: string, origin?: Origin): () => boolean {
  // This runs outside the sandbox, and project code could have put a link to any folder in the checkout's place.
  function look(): Stamps {
    if (!existsSync(root) || realpathSync(root) !== root)
      throw new Inconclusive("The project's code moved its own checkout.");
    return stampsOf(root);
  }
  const clean = look();
  const originals = origin ? [...originalsOf(root, clean, origin)] : [];
  return () => {
    const now = look();
    const isNew = (path: string): boolean =>
      !clean.has(path) || (clean.get(path) === "folder") !== (now.get(path) === "folder");
    const added = [...now.keys()].filter(isNew);
    for (const path of added) rmSync(join(root, path), { recursive: true, force: true });
    const changed = originals.filter(([path]) => now.get(path) !== clean.get(path));
    for (const [path, read] of changed) {
      const file = join(root, path);
      rmSync(file, { force: true });
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, read(), { mode: Number.parseInt(clean.get(path) ?? "") & 0o777 });
      const { mode, size, mtimeMs } = lstatSync(file);
      clean.set(path, `${mode} ${size} ${mtimeMs}`);
    }
    return added.length + changed.length > 0;
  };
}

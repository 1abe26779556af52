// A set-up command that only installs packages is run once for each state of its inputs, and its result is copied.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, realpathSync } from "node:fs";
import { mkdir, rm } from "node:fs/promises";
import { join, posix } from "node:path";
import { copyInto } from "../executors";
import type { Tree } from "../git/tree";
import { stampsOf } from "./leftovers";
import { manifestOf } from "./reach";
import type { SetUp, SetUpCache } from "./types";

const INSTALL = String.raw`(?:npm (?:ci|install)|(?:pnpm|yarn|bun) install)(?: --[\w-]+)*`;
/** As a person writes it, or as it is detected. Anything more, such as a build, may read any file. */
const ONLY_INSTALLS = new RegExp(
  String.raw`^(?:cd [\w./-]+ && )?(?:${INSTALL}|npx --yes --package \S+ --call '(?:export YARN_NODE_LINKER=node-modules && )?${INSTALL}')$`,
);
const INPUT =
  /(^|\/)(package\.json|package-lock\.json|npm-shrinkwrap\.json|pnpm-(lock|workspace)\.yaml|yarn\.lock|bun\.lockb?|bunfig\.toml|\.(npmrc|yarnrc|pnpmfile)[\w.]*)$|(^|\/)(patches|\.yarn)\//;
/** Prisma's own install script generates a client from these, inside node_modules. */
const SCHEMA = /\.prisma$|(^|\/)prisma\.config\.\w+$/;
const RUNS_ON_INSTALL = /^(pre|post)?(install|prepare)$|^prepublish$/;
/** These only set git's hooks up. */
const HARMLESS_SCRIPT = /^(npx )?(husky( install)?|simple-git-hooks|lefthook install)$/;
const COPIES_SOURCES =
  /"(file|portal):|"injected": *true|install-links|inject-workspace-packages|injectWorkspacePackages/;
/** What package managers keep in a home. Anything else there, such as a browser, is part of what was installed. */
const MANAGERS_OWN = /^(yarn|pnpm|node|node-gyp|nodejs-compile-cache)$/;

const manifestFolders = ({ entries }: Tree): string[] =>
  [...entries.keys()].filter((path) => posix.basename(path) === "package.json").map((path) => posix.dirname(path));

/** Null unless these inputs are all that the command reads. */
export function installKey(command: string, tree: Tree): string | null {
  if (!ONLY_INSTALLS.test(command.trim())) return null;
  const inputs = [...tree.entries].filter(([path]) => INPUT.test(path) || SCHEMA.test(path));
  const settings = inputs.map(([path]) => path).filter((path) => /package\.json$|rc$|workspace\.yaml$/.test(path));
  tree.preload(settings);
  const runsOwnCode = manifestFolders(tree).some(
    (folder) =>
      tree.entries.has(posix.join(folder, "binding.gyp")) ||
      Object.entries(manifestOf(tree, folder).scripts).some(
        ([name, script]) => RUNS_ON_INSTALL.test(name) && !HARMLESS_SCRIPT.test(String(script)),
      ),
  );
  if (runsOwnCode || settings.some((path) => COPIES_SOURCES.test(tree.read(path)))) return null;
  return createHash("sha256")
    .update(JSON.stringify([command, inputs]))
    .digest("hex");
}

async function copyPackages(from: string, to: string, folders: readonly string[]): Promise<boolean> {
  for (const folder of folders) {
    await mkdir(join(to, folder), { recursive: true });
    if (await copyInto(join(from, folder, "node_modules"), join(to, folder))) continue;
    for (const each of folders) await rm(join(to, each, "node_modules"), { recursive: true, force: true });
    return false;
  }
  return true;
}

/** Its folder is one that project code cannot write to. A copy is taken before any test, or Claude, has run. */
export class Installs implements SetUpCache {
  private readonly kept = new Map<string, { folders: string[]; onlyFor?: string }>();

  constructor(private readonly folder: string) {}

  async clear(): Promise<void> {
    this.kept.clear();
    await rm(this.folder, { recursive: true, force: true });
  }

  async setUp({ command, root, tree, home = "", isTouched }: SetUp, run: () => Promise<void>): Promise<boolean> {
    const key = installKey(command, tree);
    const known = key ? this.kept.get(key) : undefined;
    const isUsable = key && known && (known.onlyFor ?? home) === home;
    if (isUsable && (await copyPackages(join(this.folder, key), root, known.folders))) return true;

    const before = key && JSON.stringify([...stampsOf(root)]);
    await run();
    // A package's own script may have written into the project, or put a link in a folder's place.
    const isPlain = (path: string): boolean => existsSync(path) && realpathSync(path) === path;
    if (!key || isTouched || !isPlain(root) || before !== JSON.stringify([...stampsOf(root)])) return false;
    const folders = manifestFolders(tree).filter((folder) => isPlain(join(root, folder, "node_modules")));
    const caches = existsSync(join(home, ".cache")) ? readdirSync(join(home, ".cache")) : [];
    const onlyFor = caches.every((name) => MANAGERS_OWN.test(name)) ? undefined : home;
    await rm(join(this.folder, key), { recursive: true, force: true });
    this.kept.delete(key);
    if (folders.length > 0 && (await copyPackages(root, join(this.folder, key), folders)))
      this.kept.set(key, { folders, onlyFor });
    return false;
  }
}

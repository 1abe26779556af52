// The command that installs and builds what a folder's tests need, from its lock files, scripts and CI.
import { posix } from "node:path";
import type { Tree } from "../git/tree";
import { shellWord } from "../presets";
import { foldersUpFrom, manifestOf } from "../proof";

interface Manager {
  name: string;
  install: string;
  /** The package that brings it, where Node does not. */
  from?: string;
}

/** By the lock file's version, where the manifest names none. */
const PNPM_FOR_LOCK: Record<string, string> = { "5": "7", "6": "8" };

function managerAt(tree: Tree, folder: string): Manager | null {
  const has = (name: string): boolean => tree.entries.has(posix.join(folder, name));
  const read = (name: string): string => tree.read(posix.join(folder, name));
  const [, named, version] = /^(\w+)@(\d+\.\d+\.\d+(?:-[\w.]+)?)/.exec(manifestOf(tree, folder).packageManager) ?? [];
  if (has("pnpm-lock.yaml")) {
    const lock = /^lockfileVersion: ['"]?(\d+)/m.exec(read("pnpm-lock.yaml"))?.[1] ?? "";
    const from = `pnpm@${named === "pnpm" ? version : (PNPM_FOR_LOCK[lock] ?? "9")}`;
    return { name: "pnpm", install: "pnpm install --frozen-lockfile", from };
  }
  if (has("yarn.lock") && read("yarn.lock").includes("\n__metadata:")) {
    // With Plug'n'Play a framework starts only through Yarn, so the packages are laid out as usual.
    const install = "export YARN_NODE_LINKER=node-modules && yarn install --no-immutable";
    return { name: "yarn", install, from: `@yarnpkg/cli-dist@${named === "yarn" ? version : "4"}` };
  }
  if (has("yarn.lock") && named !== "npm" && (named === "yarn" || !has("package-lock.json")))
    return { name: "yarn", install: "yarn install --frozen-lockfile --ignore-engines", from: "yarn@1" };
  if (has("package-lock.json") || has("npm-shrinkwrap.json")) return { name: "npm", install: "npm ci" };
  if (has("bun.lock") || has("bun.lockb"))
    return { name: "bun", install: "bun install --frozen-lockfile", from: "bun" };
  return null;
}

function unlocked(tree: Tree, folder: string): Manager {
  return tree.entries.has(posix.join(folder, "pnpm-workspace.yaml"))
    ? { name: "pnpm", install: "pnpm install --no-lockfile", from: "pnpm@9" }
    : { name: "npm", install: "npm install --no-package-lock" };
}

/** As by a Playwright configuration whose web server is `pnpm dev`. */
function isCalledByTests(tree: Tree, dir: string, manager: string): boolean {
  const isConfig = (path: string): boolean => /\.config\.[cm]?[jt]s$/.test(path) && path.startsWith(dir);
  const call = new RegExp(`(["'\`]|&& )${manager} `);
  return [...tree.entries.keys()].some((path) => isConfig(path) && call.test(tree.read(path)));
}

const keepManager = (name: string, from: string): string =>
  `npm install --global --prefix node_modules/.manager ${from} && ln -sf ../.manager/bin/${name} node_modules/.bin/`;

/** `buildsFirst`: CI runs a build before these tests. */
export function nodeSetUp(tree: Tree, dir: string, buildsFirst: boolean): string {
  const above = foldersUpFrom(dir);
  const isWorkspace = (folder: string): boolean =>
    manifestOf(tree, folder).workspaces !== undefined || tree.entries.has(posix.join(folder, "pnpm-workspace.yaml"));
  const root = above.find((folder) => (folder === dir && managerAt(tree, dir)) || isWorkspace(folder)) ?? dir;
  const { name, install, from } = managerAt(tree, root) ?? unlocked(tree, root);
  const own = manifestOf(tree, dir);
  const usesSiblings = root !== dir && /"workspace:/.test(tree.read(posix.join(dir, "package.json")));
  const builds = "build" in manifestOf(tree, root).scripts && (buildsFirst || usesSiblings);
  const isBuild = /\b(build|generate|compile|tsc)\b(?!.*--noEmit)/.test(String(own.scripts.pretest ?? ""));
  const steps = [
    install,
    ...(builds ? [`${name} run build`] : []),
    ...(!builds && root === dir && isBuild ? [`${name} run pretest`] : []),
  ];
  const installs = from ? `npx --yes --package ${from} --call ${shellWord(steps.join(" && "))}` : steps.join(" && ");
  const line = from && isCalledByTests(tree, dir, name) ? `${installs} && ${keepManager(name, from)}` : installs;
  return root === dir ? line : `cd ${posix.relative(`/${dir}`, `/${root}`)} && ${line}`;
}

/** What is installed already is used if the tests load with it. */
export function pythonSetUp(tree: Tree, dir: string): string {
  const has = (name: string): boolean => tree.entries.has(posix.join(dir, name));
  const lists = [
    "requirements.txt",
    "requirements-dev.txt",
    "requirements-test.txt",
    "requirements/test.txt",
    "requirements/dev.txt",
  ];
  const project = ["pyproject.toml", "setup.cfg", "setup.py"]
    .filter(has)
    .map((name) => tree.read(posix.join(dir, name)));
  const extra = ["test", "tests", "testing", "dev"].find((name) =>
    project.some((text) => new RegExp(`^\\s*["']?${name}["']?\\s*[=:]`, "m").test(text)),
  );
  const isPackage = has("setup.py") || project.some((text) => /^\[(project|tool\.poetry|metadata)\]/m.test(text));
  const wanted = [
    "pytest",
    ...lists.filter(has).map((name) => `-r ${name}`),
    ...(isPackage ? [`-e '.${extra ? `[${extra}]` : ""}'`] : []),
  ];
  const loads =
    'PYTHONPATH=.:src "$(command -v pytest || echo pytest-3)" --collect-only -q -p no:cacheprovider >/dev/null 2>&1';
  const install = `python3 -m venv .venv && .venv/bin/pip install ${wanted.join(" ")}`;
  return `${loads} || { ${has("uv.lock") ? `uv sync --frozen || { ${install}; }` : install}; }`;
}

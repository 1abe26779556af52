import { existsSync, lstatSync, mkdirSync, readdirSync, realpathSync, symlinkSync } from "node:fs";
import { mkdir, mkdtemp, realpath, rm } from "node:fs/promises";
import { basename, dirname, isAbsolute, join, relative, sep } from "node:path";
import { runGit } from "@/system";
import { copyInto } from "../executors";
import { git, type Tree } from "../git/tree";
import { CODE_CACHE } from "../presets";
import { type Checkout, Inconclusive, type Lab, quoteOutput, runInCheckout, short } from "./lab";
import { stampsOf, tidier } from "./leftovers";

/** Tools write to these, and what they hold was built from another commit. */
const CACHES = /^\.(cache|vite|vite-temp|vitest|tmp|package-lock\.json)$/;

/**
 * Fills `to` with links to the packages installed in `from`, so that nothing is copied and caches stay out of the
 * user's folder. A workspace link, which points into the work tree, is pointed into the checkout instead.
 */
export function borrowPackages(from: string, to: string, workTree: string, checkout: string): void {
  if (!existsSync(from) || lstatSync(to, { throwIfNoEntry: false })) return;
  mkdirSync(to, { recursive: true });
  const folder = realpathSync(from);
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const { name } = entry;
    const source = join(folder, name);
    if (CACHES.test(name) || (entry.isSymbolicLink() && !existsSync(source))) continue;
    if (name.startsWith("@") || name === ".bin") {
      borrowPackages(source, join(to, name), workTree, checkout);
      continue;
    }
    const real = entry.isSymbolicLink() ? realpathSync(source) : source;
    const inside = relative(workTree, real);
    const parts = inside.split(sep);
    const isWorkspace = parts[0] !== ".." && !isAbsolute(inside) && !parts.includes("node_modules");
    symlinkSync(isWorkspace ? join(checkout, inside) : real, join(to, name), "junction");
  }
}

/** The nearest node_modules above a folder, which Node would also search. */
export function packagesAbove(folder: string): string | null {
  const parent = dirname(folder);
  if (parent === folder) return null;
  return existsSync(join(parent, "node_modules")) ? join(parent, "node_modules") : packagesAbove(parent);
}

async function borrowAll(lab: Lab, { root, tree }: Checkout): Promise<void> {
  const workTree = await realpath(lab.options.repository);
  const folders = [...tree.entries.keys()].filter((path) => basename(path) === "package.json").map(dirname);
  for (const folder of new Set([".", lab.workingDirectory, ...folders])) {
    borrowPackages(join(workTree, folder, "node_modules"), join(root, folder, "node_modules"), workTree, root);
  }
}

async function borrowFromAbove(lab: Lab, { root, home }: Checkout): Promise<void> {
  const workTree = await realpath(lab.options.repository);
  const above = packagesAbove(workTree);
  if (above) borrowPackages(above, join(home, "node_modules"), workTree, root);
  // A set-up command that only builds finds its tools here; one that installs is not in their way.
  const beside = join(dirname(root), "node_modules");
  if (lab.options.setupCommand) borrowPackages(join(workTree, "node_modules"), beside, workTree, root);
}

export interface Source {
  repository: string;
  commit: string;
  /** Paths to take from another commit instead. */
  overlay?: { commit: string; paths: readonly string[] };
  /** With the overlay. */
  tree: Tree;
  /** An earlier commit's checkout, whose compiled framework is copied. */
  after?: Checkout;
}

/** Where the user's own commands run. A folder that the proof found by itself is not the one they were written for. */
export function commandFolder({ options, workingDirectory }: Lab, { root }: Checkout): string {
  return join(root, options.setupFolder ?? (options.workingDirectory === undefined ? "" : workingDirectory));
}

const newHome = (lab: Lab): Promise<string> => mkdtemp(join(lab.scratch, "checkout-"));

/** A repository of its own that holds one commit, set up and ready for tests. It shares no file with the source. */
export async function makeCheckout(lab: Lab, side: string, source: Source): Promise<Checkout> {
  return fillHome(lab, await newHome(lab), side, source);
}

/** Lends a checkout, and removes it afterwards. */
export async function withCheckout<T>(
  lab: Lab,
  side: string,
  source: Source,
  use: (checkout: Checkout) => Promise<T>,
): Promise<T> {
  const home = await newHome(lab);
  try {
    return await use(await fillHome(lab, home, side, source));
  } finally {
    await rm(home, { recursive: true, force: true });
  }
}

async function fillHome(lab: Lab, home: string, side: string, source: Source): Promise<Checkout> {
  const root = join(home, "work", "checkout");
  const checkout = { side, home, root, folder: join(root, lab.workingDirectory), tree: source.tree, tidy: () => false };
  lab.progress({ stage: "setup", message: `Setting up the ${side}, ${short(source.commit)}` });
  // Before any project code has run here, which could lay links for the copy to follow.
  if (source.after) await copyInto(join(source.after.home, CODE_CACHE), home);
  await mkdir(root, { recursive: true });
  await git(root, "init", "--quiet", "--template=", `--object-format=${source.commit.length > 40 ? "sha256" : "sha1"}`);
  const from = await realpath(source.repository);
  const { commit, overlay } = source;
  await git(
    root,
    "fetch",
    "--quiet",
    "--depth=1",
    "--no-tags",
    "--",
    from,
    ...new Set([commit, overlay?.commit ?? commit]),
  );
  // This repository has no remote to get LFS files from.
  const env = { GIT_LFS_SKIP_SMUDGE: "1" };
  await runGit(["checkout", "--quiet", "--detach", source.commit], { cwd: root, env, userConfig: true });
  if (overlay?.paths.length) {
    const flags = [
      `--source=${overlay.commit}`,
      "--staged",
      "--worktree",
      "--pathspec-from-file=-",
      "--pathspec-file-nul",
    ];
    const input = overlay.paths.join("\0");
    await runGit(["--literal-pathspecs", "restore", ...flags], { cwd: root, input, env, userConfig: true });
  }
  if (!existsSync(checkout.folder)) throw new Inconclusive(`The ${side} has no folder ${lab.workingDirectory}.`);

  const checkedOut = stampsOf(root);
  const { setupCommand, installs, borrowPackages: mayBorrow } = lab.options;
  await lab.options.complete?.(root, commit);
  if (mayBorrow) await borrowFromAbove(lab, checkout);
  if (setupCommand) {
    const folder = commandFolder(lab, checkout);
    const run = async (): Promise<void> => {
      const { exitCode, output } = await runInCheckout(lab, { ...checkout, folder }, "setupMs", setupCommand);
      if (exitCode !== 0)
        throw new Inconclusive(`The set-up command failed on the ${side} (exit ${exitCode}).${quoteOutput(output)}`);
    };
    const began = performance.now();
    const setUp = { command: setupCommand, root, tree: source.tree, home: lab.options.env?.HOME };
    if (await (installs ? installs.setUp(setUp, run) : run())) lab.clock.setupMs += performance.now() - began;
  }
  const installed = setupCommand && [root, checkout.folder].some((folder) => existsSync(join(folder, "node_modules")));
  if (mayBorrow && !installed) await borrowAll(lab, checkout);
  return { ...checkout, tidy: tidier(root, { ...source, checkedOut }) };
}

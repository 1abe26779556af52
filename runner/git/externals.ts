// The files of a commit that lie elsewhere: submodules and LFS. No git command runs in a folder that project code has had.
import { copyFile, lstat, mkdir, rm } from "node:fs/promises";
import { isAbsolute, join, posix } from "node:path";
import { messageOf } from "@/lib/errors";
import { GitError } from "@/system";
import { Problem } from "../problem";
import type { Repository } from "./repository";
import { readTree } from "./tree";

const MAX_DEPTH = 5;

const isLocal = (url: string): boolean => isAbsolute(url) || url.startsWith("file:");

/** git reads `../x` from the repository's own address, as if that were a folder. */
export function submoduleUrl(parent: string, url: string): string {
  const [, host = "", path = parent] = /^(\w+:\/\/[^/]*|[^/]+:)(.*)$/.exec(parent) ?? [];
  return /^\.\.?\//.test(url) ? host + posix.join(path, url) : url;
}

async function urlsByPath(repository: Repository, commit: string): Promise<Map<string, string>> {
  const listed = await repository.ask(["config", "-z", "--list", "--blob", `${commit}:.gitmodules`]);
  const values = new Map(listed?.split("\0").map((entry) => entry.split("\n") as [string, string]));
  const paths = [...values].filter(([key]) => key.endsWith(".path"));
  return new Map(paths.map(([key, path]) => [path, values.get(key.replace(/path$/, "url")) ?? ""]));
}

async function fetchCommit(from: Repository, commit: string, signal: AbortSignal): Promise<void> {
  if (await from.findCommit(commit)) return;
  const fetch = (ref: string): Promise<string> =>
    from.remote(
      ["fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--no-auto-gc", "--", from.url, ref],
      signal,
    );
  // Not every host serves a commit by its id.
  await fetch(commit).catch(() => fetch("+refs/heads/*:refs/submodules/*"));
}

async function fillLfs(repository: Repository, commit: string, root: string, signal: AbortSignal): Promise<void> {
  if ((await repository.ask(["lfs", "version"])) === null)
    throw new Problem("The repository keeps files in Git LFS. Install git-lfs on the runner.");
  const files = [...(await repository.local(["lfs", "ls-files", "--long", commit])).matchAll(/^(\w{64}) . (.+)$/gm)];
  if (files.length === 0) return;
  const url = isAbsolute(repository.url) ? `file://${repository.url}` : repository.url;
  await repository.remote(["-c", `remote.origin.url=${url}`, "lfs", "fetch", "origin", commit], signal);
  for (const [, id = "", path = ""] of files) {
    const isFile = (await lstat(join(root, path)).catch(() => null))?.isFile();
    if (isFile)
      await copyFile(join(repository.path, "lfs", "objects", id.slice(0, 2), id.slice(2, 4), id), join(root, path));
  }
}

export interface Filling {
  /** Whether to fetch submodules at all. */
  submodules: boolean;
  /** The default branch's tip. The runner's credentials fetch only the addresses that it names. */
  trusted: () => Promise<string | null>;
  signal: AbortSignal;
}

/** Completes a checkout of `commit` that was made just now. */
export async function fillExternals(
  repository: Repository,
  commit: string,
  root: string,
  filling: Filling,
  depth = 0,
): Promise<void> {
  const { entries, read } = await readTree(repository.path, commit);
  const explain = (what: string) => (error: unknown) => {
    if (!(error instanceof GitError)) throw error;
    throw new Problem(`The runner could not fetch ${what}. Give it read access there.\n\n${messageOf(error)}`);
  };
  if (
    [...entries.keys()].some((path) => posix.basename(path) === ".gitattributes" && read(path).includes("filter=lfs"))
  )
    await fillLfs(repository, commit, root, filling.signal).catch(explain(`the LFS files of ${repository.url}`));
  if (!filling.submodules || depth >= MAX_DEPTH || !entries.has(".gitmodules")) return;

  const tip = depth === 0 ? await filling.trusted() : commit;
  const allowed = tip ? [...(await urlsByPath(repository, tip)).values()] : [];
  for (const [path, given] of await urlsByPath(repository, commit)) {
    const { id = "", kind } = entries.get(path) ?? {};
    const url = submoduleUrl(repository.url, given);
    if (kind !== "submodule") continue;
    if (!allowed.includes(given))
      throw new Problem(
        `The submodule ${path} has an address that the default branch does not name, so it is not fetched.`,
      );
    // It would let a commit read any repository on the runner's disk.
    if ((isLocal(url) || !url.includes(":")) && !isLocal(repository.url))
      throw new Problem(`The submodule ${path} names a local path, which a runner does not read.`);
    const [inner, folder] = [repository.reaching(url), join(root, path)];
    await fetchCommit(inner, id, filling.signal).catch(explain(`the submodule ${path} from ${url}`));
    await mkdir(folder, { recursive: true });
    const env = { GIT_WORK_TREE: folder, GIT_INDEX_FILE: join(repository.path, `${crypto.randomUUID()}.index`) };
    await inner
      .local(["read-tree", "--reset", "-u", id], { env, cwd: folder })
      .finally(() => rm(env.GIT_INDEX_FILE, { force: true }));
    await fillExternals(inner, id, folder, filling, depth + 1);
  }
}

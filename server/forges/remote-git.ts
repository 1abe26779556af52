// What the server does with git itself, on any forge. Nothing is checked out or run.
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { forgeTokens } from "@/lib/forges";
import { GitError, type GitOptions, runGit } from "@/system";
import type { Context, Forge } from "./forge";

const GIT_TIMEOUT_MS = 120_000;

export async function succeeds(args: string[], options: GitOptions): Promise<boolean> {
  try {
    await runGit(args, options);
    return true;
  } catch (error) {
    // A git that was stopped has not said no.
    if (error instanceof GitError && error.exitCode !== undefined) return false;
    throw error;
  }
}

/** Lends an empty repository, with the options for local calls and for those that need the forges' tokens. */
export async function withScratch<Result>(
  context: Context,
  forge: Forge | null,
  use: (local: GitOptions, remote: GitOptions) => Promise<Result>,
): Promise<Result> {
  const { env, stopping } = context;
  const lent = await forge?.gitToken?.(context);
  const folder = await mkdtemp(join(tmpdir(), "regreen-review-"));
  const local = { cwd: folder, env: { GIT_DIR: folder }, timeoutMs: GIT_TIMEOUT_MS, signal: stopping };
  try {
    await runGit(["init", "--quiet", "--bare"], local);
    return await use(local, { ...local, remote: [...forgeTokens(env), ...(lent ? [lent] : [])] });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

type Place = { forge: Forge; repository: string };

/** A branch's paths, and the text of the first of `wanted` that it has. No other file is fetched, where the forge allows that. */
export function readBranch(
  context: Context,
  { forge, repository }: Place,
  branch: string,
  wanted: string[],
): Promise<{ paths: string[]; text: string }> {
  return withScratch(context, forge, async (local, remote) => {
    await runGit(["remote", "add", "--", "origin", repository], local);
    await runGit(
      [
        "fetch",
        "--quiet",
        "--no-tags",
        "--depth=1",
        "--filter=blob:none",
        "origin",
        `refs/heads/${branch}:refs/heads/read`,
      ],
      remote,
    );
    const paths = (await runGit(["ls-tree", "-r", "-z", "--name-only", "read"], local)).split("\0");
    const file = wanted.find((path) => paths.includes(path));
    return { paths, text: file ? await runGit(["cat-file", "blob", `read:${file}`], remote) : "" };
  });
}

interface FastForward {
  branch: string;
  /** Where the branch must stand. */
  from: string;
  to: string;
  /** The branch that holds `to`. */
  source: string;
}

/** False if the branch stands elsewhere. The forge makes that comparison, so a push that lands meanwhile is safe. */
export function fastForward(
  context: Context,
  { forge, repository }: Place,
  { branch, from, to, source }: FastForward,
): Promise<boolean> {
  return withScratch(context, forge, async (local, remote) => {
    const refs = [`refs/heads/${source}:refs/heads/fix`, `refs/heads/${branch}:refs/heads/target`];
    await runGit(["fetch", "--quiet", "--no-tags", "--depth=100", "--", repository, ...refs], remote);
    if (await succeeds(["merge-base", "--is-ancestor", to, "target"], local)) return true;
    if (!(await succeeds(["merge-base", "--is-ancestor", from, to], local))) return false;
    const push = [
      "push",
      "--quiet",
      `--force-with-lease=refs/heads/${branch}:${from}`,
      "--",
      repository,
      `${to}:refs/heads/${branch}`,
    ];
    return runGit(push, remote).then(
      () => true,
      (error: unknown) => {
        if (error instanceof GitError && /stale info|cannot lock ref|incorrect old value/.test(error.message))
          return false;
        throw error;
      },
    );
  });
}

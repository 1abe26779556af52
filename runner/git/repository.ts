import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { ForgeToken } from "@/lib/forges";
import { GitError, GitMissingError, type GitOptions, runGit } from "@/system";
import { Problem } from "../problem";

/** Left by test runs and tools. They stay out of a fix even where the project's .gitignore forgets them. */
const NEVER_COMMITTED = [
  ...["node_modules", "test-results/", "playwright-report/", "blob-report/"],
  ...["__pycache__/", ".pytest_cache/", ".venv/", "/.claude/"],
];

/** The runner's own bare copy of a project. No project code runs in it, so commits are made and pushed from here. */
export class Repository {
  constructor(
    readonly path: string,
    /** The project's repository. It is named on each command and never stored. */
    readonly url: string,
    /** Asked before each remote call, since a token may be short-lived. */
    private readonly tokens: (url: string) => Promise<ForgeToken[]>,
  ) {}

  /** The same objects, fetched from another address. */
  reaching(url: string): Repository {
    return new Repository(this.path, url, this.tokens);
  }

  async create(): Promise<void> {
    await this.local(["init", "--quiet", "--bare", "--template="]).catch((error: unknown) => {
      if (error instanceof GitMissingError)
        throw new Problem("git is not installed on the runner. Install it and try again.");
      throw error;
    });
    await mkdir(join(this.path, "info"), { recursive: true });
    await writeFile(join(this.path, "info", "exclude"), NEVER_COMMITTED.join("\n"));
  }

  /** Runs without the user's configuration, so that no attribute of the project can name a filter to run. */
  local(args: string[], options: Omit<GitOptions, "remote" | "userConfig"> = {}): Promise<string> {
    return runGit(args, { ...options, env: { GIT_DIR: this.path, ...options.env } });
  }

  /** Runs with the credentials. */
  async remote(args: string[], signal?: AbortSignal): Promise<string> {
    return runGit(args, { signal, env: { GIT_DIR: this.path }, remote: await this.tokens(this.url) });
  }

  /** The output, or null where git answers no. */
  ask(args: string[]): Promise<string | null> {
    return this.local(args).catch((error: unknown) => {
      if (error instanceof GitError) return null;
      throw error;
    });
  }

  findCommit(name: string): Promise<string | null> {
    return this.ask(["rev-parse", "--verify", "--quiet", "--end-of-options", `${name}^{commit}`]);
  }

  async holds(tip: string, commit: string): Promise<boolean> {
    return (await this.ask(["merge-base", "--is-ancestor", commit, tip])) !== null;
  }

  /** Makes a clone that shares no file with this repository and knows no remote. */
  async cloneTo(folder: string, commit: string, signal: AbortSignal): Promise<void> {
    await this.local(["update-ref", "refs/heads/regreen", commit]);
    const flags = ["--quiet", "--no-hardlinks", "--single-branch", "--branch=regreen"];
    await runGit(["clone", ...flags, this.path, folder], { cwd: dirname(folder), signal });
    await runGit(["remote", "remove", "origin"], { cwd: folder });
  }
}

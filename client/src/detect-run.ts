import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import envCi from "env-ci";
import type { Env, Run } from "./options";

type Side = { ref?: string; sha?: string; label?: string; repo?: { full_name?: string } | null };
type GithubEvent = {
  pull_request?: { number?: number; head?: Side; base?: Side };
  workflow_run?: { head_branch?: string; head_sha?: string; head_repository?: Side["repo"] };
};

function githubEvent(path = ""): GithubEvent {
  try {
    return JSON.parse(readFileSync(path, "utf8")) as GithubEvent;
  } catch {
    // A container is often handed the variables but not the file.
    return {};
  }
}

function git(cwd: string, ...args: string[]): string | undefined {
  const { status, stdout } = spawnSync("git", args, { cwd, encoding: "utf8" });
  return status === 0 ? stdout.trim() : undefined;
}

function fromGithub(env: Env, cwd: string): Run {
  const { pull_request: pull, workflow_run: trigger } = githubEvent(env.GITHUB_EVENT_PATH);
  const numberInRef = /^refs\/pull\/(\d+)\//.exec(env.GITHUB_REF ?? "")?.[1];
  // GITHUB_SHA is then a merge commit that no branch holds. Its second parent is the head, even in a shallow clone.
  const mergedHead = () =>
    [...(git(cwd, "cat-file", "commit", env.GITHUB_SHA ?? "HEAD") ?? "").matchAll(/^parent (\w+)/gm)][1]?.[1];
  // A fork's `main` must not join the history of this repository's.
  const isFork = pull?.head?.repo?.full_name !== pull?.base?.repo?.full_name;
  const { GITHUB_SERVER_URL: server, GITHUB_REPOSITORY: repository, GITHUB_RUN_ID: runId } = env;
  const origin = trigger?.head_repository?.full_name;
  const fork = origin && origin !== repository ? `${origin.split("/")[0]}:` : "";
  // A test that passes on Linux and fails on Windows, on one commit, is not flaky.
  const system = env.RUNNER_OS === "Linux" ? undefined : env.RUNNER_OS;
  return {
    workflow: [env.GITHUB_WORKFLOW, env.GITHUB_JOB, system].filter(Boolean).join(" / "),
    runId,
    runAttempt: env.GITHUB_RUN_ATTEMPT,
    branch:
      (isFork && pull?.head?.label) ||
      pull?.head?.ref ||
      env.GITHUB_HEAD_REF ||
      (trigger?.head_branch && fork + trigger.head_branch) ||
      env.GITHUB_REF_NAME ||
      env.GITHUB_REF?.replace(/^refs\/(heads|tags)\//, ""),
    commit: pull?.head?.sha ?? trigger?.head_sha ?? (numberInRef ? mergedHead() : env.GITHUB_SHA),
    pr: pull?.number?.toString() ?? numberInRef,
    runUrl: server && repository && runId && `${server}/${repository}/actions/runs/${runId}`,
  };
}

function fromGitlab(env: Env): Run {
  const source = env.CI_MERGE_REQUEST_SOURCE_PROJECT_PATH;
  const fork = source && source !== env.CI_MERGE_REQUEST_PROJECT_PATH ? `${source}:` : "";
  const isSharded = env.CI_NODE_INDEX && Number(env.CI_NODE_TOTAL) > 1;
  return {
    // Parallel jobs are named "e2e 1/4", and those of a matrix "e2e: [firefox]".
    workflow: env.CI_JOB_NAME?.replace(/ \d+\/\d+$|: \[.*\]$/, ""),
    runId: env.CI_PIPELINE_ID,
    branch: fork + (env.CI_MERGE_REQUEST_SOURCE_BRANCH_NAME || env.CI_COMMIT_REF_NAME || ""),
    // Set only in merged-results pipelines, where CI_COMMIT_SHA is the merge.
    commit: env.CI_MERGE_REQUEST_SOURCE_BRANCH_SHA || env.CI_COMMIT_SHA,
    shard: isSharded ? `${env.CI_NODE_INDEX}/${env.CI_NODE_TOTAL}` : undefined,
    pr: env.CI_MERGE_REQUEST_IID || env.CI_EXTERNAL_PULL_REQUEST_IID,
    runUrl: env.CI_PIPELINE_URL,
  };
}

/** Other CI services, else git. */
function fromElsewhere(env: Env, cwd: string): Run {
  const found: Partial<Record<"branch" | "prBranch" | "commit" | "build" | "buildUrl" | "pr", string>> & {
    isCi: boolean;
  } = envCi({ env, cwd });
  // Uncommitted edits are not that commit: a pass and a failure on it would be taken for a flaky test.
  const isEdited = !found.isCi && git(cwd, "status", "--porcelain", "--untracked-files=no");
  return {
    runId: found.build,
    branch: (found.prBranch || found.branch)?.replace(/^(origin|refs\/heads)\//, ""),
    commit: isEdited ? undefined : found.commit,
    pr: /^\d+$/.test(found.pr ?? "") ? found.pr : undefined,
    runUrl: found.buildUrl,
  };
}

/** What CI or git says about this run. Unknown values are left out. */
export function detectRun(env: Env, cwd: string): Run {
  const run = env.GITHUB_ACTIONS ? fromGithub(env, cwd) : env.GITLAB_CI ? fromGitlab(env) : fromElsewhere(env, cwd);
  return Object.fromEntries(Object.entries(run).filter(([, value]) => value));
}

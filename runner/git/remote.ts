import { GitError } from "@/system";
import { Problem } from "../problem";
import type { Repository } from "./repository";

export const isCommitId = (text: string): boolean => /^[0-9a-f]{7,64}$/i.test(text);

/** Fetches one ref or commit and gives its commit, or null if the project's repository has no such thing. */
export async function fetchRef(repository: Repository, ref: string, signal: AbortSignal): Promise<string | null> {
  if (!repository.url) throw new Problem("The project has no repository. Set one on its set-up page.");
  if (!isCommitId(ref) && (await repository.ask(["check-ref-format", ref])) === null) return null;
  const kept = `refs/fetched/${crypto.randomUUID()}`;
  try {
    const flags = ["--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--no-auto-gc"];
    await repository.remote(["fetch", ...flags, "--", repository.url, `${ref}:${kept}`], signal);
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    if (/couldn't find remote ref|not our ref|unadvertised object/i.test(error.message)) return null;
    throw new Problem(
      `The runner could not fetch ${repository.url}. Check the repository on the project's set-up page, and that ` +
        `the runner may read it: GITHUB_TOKEN, GITLAB_TOKEN or GITEA_TOKEN for https, a key for ssh.\n\n${error.message}`,
    );
  }
  return repository.findCommit(kept);
}

export function fetchBranch(repository: Repository, branch: string, signal: AbortSignal): Promise<string | null> {
  return fetchRef(repository, `refs/heads/${branch}`, signal);
}

interface Source {
  branch: string;
  commit?: string | null;
  pr?: number | null;
  manual: boolean;
}

/**
 * Fetches the commit to repair. Whoever can upload a report can name any commit that the forge serves, a stranger's
 * fork included, and its code would run here. So a commit outside the branch needs a person's request.
 */
export async function fetchFailingCommit(repository: Repository, source: Source, signal: AbortSignal): Promise<string> {
  const { branch, commit, pr, manual } = source;
  const tip = await fetchBranch(repository, branch, signal);
  if (!commit) {
    if (tip) return tip;
    throw new Problem(`${repository.url} has no branch ${branch}. Check the branch that CI uploads its reports with.`);
  }
  if (!isCommitId(commit)) {
    throw new Problem(`The report's commit, ${commit}, is not a commit id. Upload reports with the full id.`);
  }

  const known = await repository.findCommit(commit);
  if (tip && known && (await repository.holds(tip, known))) return known;
  if (!manual) {
    throw new Problem(
      `Commit ${commit} is not on branch ${branch} of ${repository.url}, so Regreen will not run its code unasked. ` +
        "If you trust it, use Request Claude Fix.",
    );
  }
  if (!known && !(await fetchRef(repository, commit, signal)) && pr) {
    for (const kind of ["pull", "merge-requests"])
      if (await fetchRef(repository, `refs/${kind}/${pr}/head`, signal)) break;
  }
  const fetched = await repository.findCommit(commit);
  if (fetched) return fetched;
  throw new Problem(`${repository.url} has no commit ${commit}. Push it, or request a fix from a newer report.`);
}

/** The same for every runner that works on the attempt, so that one finds what another has pushed. */
export function fixBranchName(title: string, attemptId: string, prefix = "fix/regreen-"): string {
  const words = title
    .normalize("NFKD")
    .toLowerCase()
    .replace(/\p{M}/gu, "")
    .match(/[a-z0-9]+/g);
  const slug = words?.join("-").slice(0, 40).replace(/-$/, "") ?? "test";
  return `${prefix}${slug}-${attemptId.replace(/[^A-Za-z0-9]/g, "").slice(-8)}`;
}

/** The repository said no to a push. The commits are sound, and can still be had as a patch. */
export class PushRefused extends Problem {
  patch?: string;
  readonly wantsSignatures = /verified signature|must be signed|unverified commit/i.test(this.message);
}

/** git keeps no `fix/a` beside a branch `fix`, and a dry run of the push does not show that. */
export async function branchInTheWay(repository: Repository, branch: string): Promise<string | undefined> {
  const above = [...branch.matchAll(/\//g)].map(({ index }) => branch.slice(0, index));
  if (above.length === 0) return undefined;
  const refs = await repository.remote([
    "ls-remote",
    "--",
    repository.url,
    ...above.map((name) => `refs/heads/${name}`),
  ]);
  return above.find((name) => `${refs}\n`.includes(`\trefs/heads/${name}\n`));
}

/** Never forces. Pushing a commit that the branch already holds changes nothing. */
export async function pushCommit(
  repository: Repository,
  { commit, branch, dryRun = false }: { commit: string; branch: string; dryRun?: boolean },
): Promise<void> {
  const flags = ["--quiet", "--no-follow-tags", ...(dryRun ? ["--dry-run"] : [])];
  try {
    await repository.remote(["push", ...flags, "--", repository.url, `${commit}:refs/heads/${branch}`]);
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    const advice = /fetch first|non-fast-forward/.test(error.message)
      ? "The branch has commits from someone else, and Regreen never forces. Request a new fix."
      : "Give the runner write access (the forge's token, or an ssh key). If the branch's name is the trouble, change fixBranchPrefix.";
    throw new PushRefused(`The runner could not push ${branch} to ${repository.url}. ${advice}\n\n${error.message}`);
  }
}

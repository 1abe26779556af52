import { type GitOptions, runGit } from "@/system";
import type { Fix, Forge } from "./forge";
import { succeeds, withScratch } from "./remote-git";

const FETCH_DEPTH = 50;

/** Whether `ref` has the fix's commit or, as after a squash or a rebase, its change. */
async function holds(ref: string, fix: Fix, options: GitOptions): Promise<boolean> {
  return (
    (await succeeds(["merge-base", "--is-ancestor", fix.fixCommit ?? "", ref], options)) ||
    ((await succeeds(["read-tree", ref], options)) &&
      (await succeeds(["apply", "--cached", "--check", "--reverse"], { ...options, input: fix.patch ?? "" })))
  );
}

/**
 * A repository with no API to ask. A fix is merged if the target branch holds it; otherwise it is closed once its
 * branch is deleted. Nothing is checked out or run.
 */
export function plainGit(repository: string): Forge {
  return {
    ...{ name: "git", path: "", ownerRules: "github", takesCommands: false, pulls: null },
    async follow(context, fix, run) {
      if (!repository || !fix.fixBranch) return null;
      return withScratch(context, null, async (local, remote) => {
        const refs = [`refs/heads/${fix.branch}`, `refs/heads/${fix.fixBranch}`] as const;
        const lines = (await runGit(["ls-remote", "--", repository, ...refs], remote)).split("\n");
        const [hasTarget, hasFix] = refs.map((ref) => lines.some((line) => line.endsWith(`\t${ref}`)));
        if (!hasTarget) return { review: "closed" };

        await runGit(["fetch", "--quiet", "--no-tags", `--depth=${FETCH_DEPTH}`, "--", repository, refs[0]], remote);
        if (!(await holds("FETCH_HEAD", fix, local))) return { review: hasFix ? "open" : "closed" };
        // git does not tell when a branch got a change. A run that already had it dates the merge.
        const tested = run?.commit && /^[0-9a-f]{7,64}$/i.test(run.commit) && (await holds(run.commit, fix, local));
        return { review: "merged", mergedAt: tested ? run.startedAt : undefined };
      });
    },
  };
}

import type { Finding } from "@/lib/contracts/proof";
import { git, readTree, resolveCommit } from "../git/tree";
import { guardPatch } from "./on-demand";
import type { Patch } from "./patch";

export interface GuardOptions extends Pick<Patch, "framework" | "cause"> {
  /** Any folder of the repository, which may be bare. */
  repository: string;
  base: string;
  head: string;
  workingDirectory?: string;
}

/** The guard alone, with no test to prove. */
export async function guardCommits({ repository, framework, cause, ...options }: GuardOptions): Promise<Finding[]> {
  await git(repository, "rev-parse", "--git-dir");
  const treeAt = async (ref: string): ReturnType<typeof readTree> =>
    readTree(repository, await resolveCommit(repository, ref));
  const [base, head] = await Promise.all([treeAt(options.base), treeAt(options.head)]);
  const workingDirectory = (options.workingDirectory ?? "").replace(/^\.(\/|$)|\/$/g, "");
  return (await guardPatch({ base, head, framework, cause, workingDirectory, targets: [] })).findings;
}

// Where a repository takes only signed commits, its forge makes each commit anew, and signs it.
import type { SignedCommit } from "@/lib/contracts/runner";
import { messageOf } from "@/lib/errors";
import { runGitSync } from "@/system";
import { fetchBranch, PushRefused } from "../git/remote";
import type { Repository } from "../git/repository";
import type { Session } from "./session";

/** Ends the message of a commit that was made anew. It is how a later lease knows the proven one in it. */
export const provenAs = (commit: string): string => `Regreen-Proven: ${commit}`;

async function changesOf(repository: Repository, commit: string): Promise<SignedCommit["files"]> {
  const raw = await repository.local(["diff-tree", "-r", "-z", "--no-renames", `${commit}^`, commit]);
  const read = (blob: string): string =>
    Buffer.from(runGitSync(["cat-file", "blob", blob], { env: { GIT_DIR: repository.path } })).toString("base64");
  return [...raw.matchAll(/:\d+ \d+ \w+ (\w+) (\w)\0([^\0]+)\0/g)].map(([, blob = "", kind, path = ""]) => ({
    path,
    contents: kind === "D" ? null : read(blob),
  }));
}

/** Gives the branch's new tip, which holds the very files of `head`. Null if the forge signs nothing. */
export async function pushSigned(
  { site: { repository, signal }, held }: Session,
  { branch, base, head }: Record<"branch" | "base" | "head", string>,
  proven: Record<"base" | "head", string>,
): Promise<string | null> {
  const treeOf = (commit: string): Promise<string> => repository.local(["rev-parse", `${commit}^{tree}`]);
  const tip = await fetchBranch(repository, branch, signal);
  const list = async (range: string): Promise<string[]> =>
    (await repository.local(["rev-list", "--reverse", range])).split("\n");
  // Commits that were proven on a merge have other ids there.
  const [all, asProven] = [await list(`${base}..${head}`), await list(`${proven.base}..${proven.head}`)];
  // An earlier lease may have got part of the way.
  const [trees, reached] = [await Promise.all([base, ...all].map(treeOf)), await treeOf(tip ?? base)];
  if (!trees.includes(reached)) throw new PushRefused(`${branch} has commits from someone else. Request a new fix.`);
  let parent: string | null = tip ?? base;
  for (const commit of all.slice(trees.lastIndexOf(reached))) {
    const message = `${(await repository.local(["log", "-1", "--format=%B", commit])).trim()}\n\n${provenAs(asProven[all.indexOf(commit)] ?? commit)}`;
    const wanted: SignedCommit = { branch, parent, message, files: await changesOf(repository, commit) };
    parent = await held.call("commit", { ...wanted, lease: held.lease }, signal).catch((error: unknown) => {
      throw new PushRefused(`The forge could not make a signed commit on ${branch}. ${messageOf(error)}`);
    });
    if (!parent) return null;
  }
  const made = await fetchBranch(repository, branch, signal);
  if (made && (await treeOf(made)) === trees.at(-1)) return made;
  throw new PushRefused(`The forge's signed commits on ${branch} differ from the fix. It cannot set a file's mode.`);
}

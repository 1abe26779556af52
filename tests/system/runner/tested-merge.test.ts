import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { DEFAULT_PROJECT_SETTINGS as settings } from "@/lib/contracts/project-settings";
import { fetchFailingCommit } from "@/runner/git/remote";
import { Repository } from "@/runner/git/repository";
import { fetchTestedMerge, moveCommits } from "@/runner/git/tested-merge";
import { fetchFixLine, pushFixLine } from "@/runner/repair/fix-line";

test("only a true merge with the target branch is used, and its fix is moved to the commit and back", async () => {
  const root = await mkdtemp(join(tmpdir(), "regreen-merge-"));
  onTestFinished(() => rm(root, { recursive: true }));
  const sh = async (script) => (await execa("sh", ["-ec", script], { cwd: root })).stdout;
  await sh(`
    git init -q -b main; git config user.name Test; git config user.email test@example.com
    save() { git add a b; git commit -qm "$1"; }
    seq 9 > a; echo 1 > b; save first
    git checkout -qb feature; sed 1s/1/one/ a > t; mv t a; save feature
    git checkout -qb stranger main; echo 3 > b; save stranger
    git checkout -q main; echo 2 > b; echo 10 >> a; save moved
    git checkout -qb foreign stranger; git merge -q --no-edit feature
    git checkout -qb merge main; git merge -q --no-edit feature
    git checkout -qb altered; echo 4 > b; git commit -qa --amend --no-edit
    git checkout -qb mended merge; sed 7s/7/seven/ a > t; mv t a; save fix
    git checkout -qb clash merge; echo 5 > b; save clash`);
  const names = "feature merge foreign altered mended clash";
  const [commit, merge, foreign, altered, fix, clash] = (await sh(`git rev-parse ${names}`)).split("\n");
  const repository = new Repository(join(root, "own.git"), root, async () => []);
  await repository.create();
  const { signal } = new AbortController();
  const fetchCommit = () => fetchFailingCommit(repository, { branch: "feature", commit, manual: false }, signal);
  const tested = (testedCommit) =>
    fetchTestedMerge(repository, { commit, testedCommit, target: "main", fetchCommit }, signal);

  expect(await tested(merge)).toEqual({ merge, commit });
  for (const other of [foreign, altered, fix, clash, "f".repeat(40)]) expect(await tested(other)).toBeNull();

  const moved = await moveCommits(repository, { from: merge, head: fix, onto: commit });
  expect(await repository.local(["rev-parse", `${moved}^@`])).toBe(commit);
  expect(await repository.local(["show", `${moved}:a`])).toBe("one 2 3 4 5 6 seven 8 9".replaceAll(" ", "\n"));
  expect(await moveCommits(repository, { from: commit, head: moved, onto: merge })).toBe(fix);
  await expect(moveCommits(repository, { from: merge, head: clash, onto: commit })).rejects.toThrow("does not apply");

  // Once the server knows of the push, a later lease must not take it for a lost runner's.
  const notification = { branch: "feature", commit, testedCommit: merge, failedTests: [] };
  const sessionWith = (stored) => ({
    site: { repository, signal, settings },
    work: { notification, attemptId: "1", manual: false, stored, settings },
    held: { async flush() {}, async refresh() {} },
    say() {},
  });
  const pushed = await pushFixLine(sessionWith(null), { ...(await fetchFixLine(sessionWith(null))), head: fix });
  expect(pushed).toMatchObject({ baseCommit: commit, headCommit: moved, movedFrom: fix });
  const signatures = [{ outcome: "fixed", commit: fix }];
  expect(await fetchFixLine(sessionWith({ signatures, pushed }))).toMatchObject({ head: fix, unreported: false });
  expect(await fetchFixLine(sessionWith({ signatures }))).toMatchObject({ head: fix, unreported: true });
});

import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { test as withStart } from "../../support/fixtures";
import { startGitHub } from "../../support/github-stand-in";
import { answer } from "../../support/scripted-model";
import { commitToShop } from "../../support/shop";
import { openScene, test } from "./scene";
import { BUGS, fixes, git, SOURCE } from "./till";

const undone = { ...BUGS.total, old: BUGS.total.new, new: BUGS.total.old };

test("a fix is not applied to a branch on whose new tip it does not hold, and is closed once a push has mended it", async ({
  scene,
}) => {
  const { server } = scene;
  const repair = await scene.failing([BUGS.total], fixes(BUGS.total), { settings: { defaultBranch: "trunk" } });
  const { id, fixCommit } = await repair.run();
  async function applyAfter(edits) {
    const tip = await commitToShop(repair.till, "Go on", edits);
    expect(await server.api["remediation.apply"].mutate({ id })).toEqual({ branch: "main", commit: null });
    await repair.run();
    await server.settle();
    expect(await git(repair.till.remote, "rev-parse", "main")).toBe(tip);
    return repair.read();
  }

  const doubled = { file: SOURCE, old: "sum * price", new: "price * sum" };
  expect(await applyAfter([doubled])).toMatchObject({
    ...{ status: "fixed", review: "open", fixCommit, applyFor: null },
    missedChange: expect.stringContaining("conflicts"),
  });
  expect(await applyAfter([{ ...undone, old: doubled.new }])).toMatchObject({
    review: "closed",
    missedChange: expect.stringContaining("has mended"),
  });
});

test("a fix that is closed while it is being proven on a new tip is not applied", async ({ scene }) => {
  const { server } = scene;
  const repair = await scene.failing([BUGS.total], fixes(BUGS.total), { settings: { defaultBranch: "trunk" } });
  const { id, fixCommit } = await repair.run();
  const tip = await commitToShop(repair.till, "Go on", [{ file: "NOTES.md", old: "", new: "Notes" }]);
  await server.api["remediation.apply"].mutate({ id });
  await server.api.remediation.setReview.mutate({ id, review: "closed" });

  await repair.run();
  await server.settle();

  expect(await repair.read()).toMatchObject({ status: "fixed", review: "closed", fixCommit, applyFor: null });
  expect(await git(repair.till.remote, "rev-parse", "main")).toBe(tip);
});

test("a branch in the way fails the set-up check, and a refused fix can be had as a patch", async ({ scene }) => {
  const repair = await scene.failing([BUGS.total], fixes(BUGS.total));
  await git(repair.till.remote, "branch", "fix", "main");

  const { id, status, error } = await repair.run();

  expect([status, error]).toEqual(["failed", expect.stringContaining("fixBranchPrefix")]);
  expect(await (await scene.server.request(`/api/v1/attempts/${id}/patch`)).text()).toContain("sum + price");
  expect(await scene.check({})).toContain("push failed");
});

withStart("where commits must be signed the forge makes them, and the fix can be continued", async ({ start }) => {
  let forge = "";
  const github = await startGitHub({
    onRef: ({ ref, sha }) =>
      git(forge, "update-ref", ref, sha, "").then(
        () => true,
        () => false,
      ),
    async onCommit({ branch: { branchName }, expectedHeadOid, message, fileChanges }) {
      const copy = `${forge}.copy`;
      await git(forge, "worktree", "add", "--quiet", "--detach", copy, expectedHeadOid);
      for (const { path, contents } of fileChanges.additions) {
        await mkdir(dirname(join(copy, path)), { recursive: true });
        await writeFile(join(copy, path), contents, "base64");
      }
      const author = ["-c", "user.name=The forge", "-c", "user.email=forge@example.com"];
      await git(copy, ...author, "commit", "--all", "-m", message.headline, "-m", message.body);
      const made = await git(copy, "rev-parse", "HEAD");
      await git(forge, "update-ref", `refs/heads/${branchName}`, made, expectedHeadOid);
      return made;
    },
  });
  onTestFinished(async () => void (await github.close()));
  const scene = await openScene(await start({ env: github.env }));
  onTestFinished(scene.close);
  const repair = await scene.failing([BUGS.total], fixes(BUGS.total), { settings: { githubRepository: "acme/till" } });
  forge = repair.till.remote;
  const rule = "#!/bin/sh\necho 'GH013: Commits must have verified signatures.' >&2\nexit 1\n";
  await writeFile(join(forge, "hooks", "pre-receive"), rule, { mode: 0o755 });

  const { status, fixBranch, fixCommit } = await repair.run();

  expect(status).toBe("fixed");
  expect(await git(forge, "log", "-1", "--format=%H %cn", fixBranch!)).toBe(`${fixCommit} The forge`);
  expect(await git(forge, "show", `${fixCommit}:${SOURCE}`)).toContain("sum + price");
  scene.model.use([answer({ cause: "code" })]);
  await repair.send("Why?");
  expect(await repair.run()).toMatchObject({ status: "fixed", fixCommit, error: null });
  expect(github.violations).toEqual([]);
});

import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { startGitea, WEBHOOK_SECRET } from "../../support/gitea";
import { createStorage } from "../../support/database";
import { eventually, startProcess } from "../../support/regreen-process";
import { startScriptedModel } from "../../support/scripted-model";
import { commitToShop } from "../../support/shop";
import { BUGS, createTill, fixes, git, TESTS } from "../runner/till";

const [project, REPOSITORY] = ["default", "/repos/bot/till"];

test("a red pull request is fixed from its comments, and a push in between is never overwritten", async () => {
  const root = await mkdtemp(join(tmpdir(), "regreen-forge-"));
  onTestFinished(() => rm(root, { recursive: true, force: true }));
  const { call, tokens, url, stop } = await startGitea(["bot", "author", "visitor"]);
  onTestFinished(stop);
  const [model, storage] = [await startScriptedModel(fixes(BUGS.total)), await createStorage(null)];
  onTestFinished(async () => void (await Promise.all([model.close(), storage.remove()])));
  const forge = { GITEA_URL: url, GITEA_TOKEN: tokens.bot, GITEA_WEBHOOK_SECRET: WEBHOOK_SECRET };
  const server = await startProcess({
    ...storage.env,
    ...model.env,
    ...forge,
    REGREEN_RUNNERS: "1",
    REGREEN_WORK_DIR: join(root, "work"),
  });
  onTestFinished(async () => void (await server.end()));

  const till = await createTill(root, [BUGS.total]);
  await call("bot", "/user/repos", { name: "till" });
  await call("bot", `${REPOSITORY}/collaborators/author`, { permission: "write" }, "PUT");
  const config = { url: `${server.url}/api/v1/gitea/webhook`, content_type: "json", secret: WEBHOOK_SECRET };
  await call("bot", `${REPOSITORY}/hooks`, {
    type: "gitea",
    active: true,
    config,
    events: ["pull_request", "pull_request_comment"],
  });
  const remote = `${url.replace("//", `//author:${tokens.author}@`)}/bot/till.git`;
  await git(till.dir, "push", remote, `${till.passing}:refs/heads/main`, "HEAD:refs/heads/sums");
  const pull = { head: "sums", base: "main", title: "Tidy the sums" };
  const { number: pr } = await eventually(
    "the branches",
    () => call("author", `${REPOSITORY}/pulls`, pull).catch(() => null),
    30,
  );
  // No failure reaches the threshold, so only a command starts a repair.
  await server.api.config.update.mutate({
    project,
    settings: { ...till.settings, repository: `${url}/bot/till.git`, minFailedTests: 9 },
  });

  const comments = async (): Promise<string[]> =>
    (await call("bot", `${REPOSITORY}/issues/${pr}/comments`)).map(({ body }) => body);
  const comment = (text: string) =>
    eventually(`a comment with ${text}`, async () => (await comments()).find((body) => body.includes(text)), 120);
  const say = (as: "author" | "visitor", body: string) => call(as, `${REPOSITORY}/issues/${pr}/comments`, { body });
  const statusOf = (commit: string) =>
    eventually("a status", async () => (await call("bot", `${REPOSITORY}/statuses/${commit}`))[0], 60);
  const tip = async () => (await git(till.dir, "ls-remote", remote, "refs/heads/sums")).slice(0, 40);

  await server.upload(await readFile(till.reportPath), { branch: "sums", commit: till.commit, pr });
  expect(await comment("1 new failure")).toContain("/regreen fix");
  expect(await statusOf(till.commit)).toMatchObject({ status: "failure", description: "1 new failure" });

  await say("visitor", "/regreen fix");
  await comment("Only people with write access");
  expect((await server.api.remediation.list.query({ project })).items).toEqual([]);

  await say("author", "/regreen fix Look at the total.");
  await comment("has proven a fix");
  const [attempt] = (await server.api.remediation.list.query({ project })).items;
  expect(attempt).toMatchObject({
    status: "fixed",
    requestedBy: "author on gitea",
    notes: "Look at the total.",
    prUrl: `${url}/bot/till/pulls/2`,
  });

  await writeFile(join(till.dir, "notes.txt"), "Meanwhile.");
  const between = await commitToShop(till, "Add notes", []);
  await git(till.dir, "push", remote, "HEAD:refs/heads/sums");
  await say("author", "/regreen apply");
  await comment("is being proven on its tip");
  await comment("Applied");
  const { fixCommit } = await server.api.remediation.getById.query({ id: attempt.id });
  expect(await tip()).toBe(fixCommit);

  await git(till.dir, "fetch", remote, "sums");
  expect(await git(till.dir, "rev-parse", "FETCH_HEAD^")).toBe(between);
  await git(till.dir, "checkout", "--quiet", "FETCH_HEAD");
  await execa(process.execPath, ["run-tests.mjs", TESTS, "", till.reportPath], { cwd: till.dir });
  await server.upload(await readFile(till.reportPath), {
    branch: "sums",
    commit: fixCommit!,
    pr,
    startedAt: new Date().toISOString(),
  });
  await eventually(
    "the confirmation",
    async () => (await server.api.remediation.getById.query({ id: attempt.id })).rerunPassed,
    60,
  );
  expect(await statusOf(fixCommit!)).toMatchObject({ status: "success" });
  expect((await comments()).filter((body) => body.includes("### Regreen:"))).toHaveLength(1);
});

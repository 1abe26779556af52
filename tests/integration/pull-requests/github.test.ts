import { sign } from "@octokit/webhooks-methods";
import { describe, expect } from "vitest";
import { transact } from "@/server/platform";
import { apiClient } from "../../support/api-client";
import { test as base } from "../../support/fixtures";
import { startGitHub } from "../../support/github-stand-in";
import { playwrightReport } from "../../support/reports";
import { BROKEN, MENDED, project, provenFix, run } from "../attempts/given";

const SECRET = "webhook-secret";
const settings = { githubRepository: "shop/shop", commentOnPullRequests: false };

const test = base.extend({
  async github({}, use) {
    const github = await startGitHub();
    await use(github);
    await github.close();
    expect(github.violations).toEqual([]);
  },
  server: async ({ start, github }, use) => use(await start({ env: { ...github.env, GITHUB_WEBHOOK_SECRET: SECRET } })),
});

describe("a proven fix", () => {
  test("becomes one pull request and one comment, however often it is published", async ({ server, github }) => {
    const fix = await provenFix(server, { settings, params: { branch: "feature", pr: 7 } });
    await server.api.remediation.publish.mutate({ id: fix.id });
    await server.settle();

    expect(github.pulls).toMatchObject([{ head: { ref: fix.branch }, base: { ref: "feature" } }]);
    for (const fact of [
      "The spinner is gone",
      "Assert on the confirmation",
      "3 of 3 runs failed",
      "10 of 10 runs passed",
    ]) {
      expect(github.pulls[0].body).toContain(fact);
    }
    expect(github.comments).toMatchObject([{ pr: 7, body: expect.stringContaining("#101") }]);
    expect(await fix.read()).toMatchObject({ prUrl: github.pulls[0].html_url, publishDueAt: null });
  });

  test("adopts the pull request whose answer was lost, and learns of its merge by polling", async ({
    server,
    github,
  }) => {
    github.faults.push({ method: "post", status: 502, afterWriting: true });
    const fix = await provenFix(server, { settings });
    expect(await fix.read()).toMatchObject({ prUrl: null, publishError: expect.any(String) });

    server.clock.advance(31);
    await server.settle();
    expect(github.pulls).toHaveLength(1);
    expect(await fix.read()).toMatchObject({ prNumber: 101, publishError: null });

    Object.assign(github.pulls[0], { state: "closed", merged_at: server.clock.now().toISOString() });
    await run(server, [MENDED]);
    expect(await fix.read()).toMatchObject({ review: "merged", rerunPassed: true });
  });

  test("waits out a rate limit, and is then closed and reopened by signed webhooks only", async ({
    server,
    github,
  }) => {
    const message = "You have exceeded a secondary rate limit.";
    github.faults.push({ method: "get", status: 403, message, headers: { "retry-after": "600" } });
    const fix = await provenFix(server, { settings });
    server.clock.advance(500);
    await server.settle();
    expect(github.requests).toHaveLength(1);
    server.clock.advance(101);
    await server.settle();

    async function deliver(action, state, secret) {
      const body = JSON.stringify({ action, pull_request: { ...github.pulls[0], state } });
      const headers = { "x-github-event": "pull_request", "x-hub-signature-256": await sign(secret, body) };
      const { status } = await apiClient(server.url, null).request("/api/v1/github/webhook", {
        method: "POST",
        body,
        headers,
      });
      return [status, (await fix.read()).review];
    }
    expect(await deliver("closed", "closed", "a guess")).toEqual([401, "open"]);
    expect(await deliver("closed", "closed", SECRET)).toEqual([204, "closed"]);
    expect(await deliver("reopened", "open", SECRET)).toEqual([204, "open"]);
  });

  test("keeps its branch and says what to do when the token is refused", async ({ start, github }) => {
    const server = await start({ env: { ...github.env, GITHUB_TOKEN: "expired-token" } });

    const fix = await provenFix(server, { settings });

    const publishError = expect.stringContaining("GitHub refused GITHUB_TOKEN");
    expect(await fix.read()).toMatchObject({ status: "fixed", prUrl: null, publishDueAt: null, publishError });
    expect(await server.api.health.alerts.query()).toMatchObject([{ title: "A fix could not be published" }]);
  });
});

test("a tested pull request has one comment, which tells new failures from old ones and flakes", async ({
  server,
  github,
}) => {
  await server.api.config.update.mutate({ project, settings: { githubRepository: "shop/shop" } });
  for (let count = 0; count < 120; count++) github.addComment(7, "Looks good");
  await run(server, [BROKEN, { title: "pays" }]);
  const pull = { branch: "feature", pr: 7 };

  await run(
    server,
    [BROKEN, { title: "pays", error: "Error: declined" }, { title: "searches", outcome: "flaky" }],
    pull,
  );
  const [, fresh, inherited, flaky] = github.comments[120].body.split(/\*\*(?:New in|Already failing on|Flaky)/);
  expect([fresh, inherited, flaky].map((section) => section.match(/pays|checks out|searches/)[0])).toEqual([
    "pays",
    "checks out",
    "searches",
  ]);

  await run(server, [BROKEN, { title: "pays" }], pull);
  expect(github.comments).toHaveLength(121);
  expect(github.comments[120].body).toContain("no new failures");
});

describe("a report's rerun check and comment", () => {
  const deleteJobs = ({ db }) => db.$executeRaw`DELETE FROM pgboss.job`;
  const commenting = { githubRepository: "shop/shop", commentOnPullRequests: true };

  /** Uploads a passing run of a pull request, and leaves what follows undone. */
  async function upload(server, branch = "feature") {
    const report = playwrightReport([MENDED], { startedAt: server.clock.now() });
    return (await server.upload(report, { project, branch, pr: 7 })).body.id;
  }

  test("are done by the sweep when every job is lost", async ({ server, github }) => {
    const fix = await provenFix(server, { settings: commenting });
    const rerunReportId = await upload(server, fix.branch);
    expect(await deleteJobs(server)).toBeGreaterThan(1);
    expect(await fix.read()).toMatchObject({ rerunPassed: null });

    await server.settle();

    expect(await fix.read()).toMatchObject({ rerunReportId, rerunPassed: true });
    expect(github.comments).toMatchObject([{ pr: 7, body: expect.stringContaining("no new failures") }]);
    expect(await server.db.followUp.count()).toBe(0);
  });

  test("are done for jobs that were queued before there was a table", async ({ server, github }) => {
    const fix = await provenFix(server, { settings: commenting });
    const rerunReportId = await upload(server, fix.branch);
    await deleteJobs(server);
    await server.db.followUp.deleteMany();
    for (const name of ["check-rerun", "comment-on-pull"])
      for (const reportId of [rerunReportId, "deleted"])
        await transact(server.deps, (tx) => server.deps.jobs.enqueue(tx, { name }, { reportId }));

    await server.settle();

    expect(await fix.read()).toMatchObject({ rerunReportId, rerunPassed: true });
    expect(github.comments).toHaveLength(1);
  });

  test("wait out a rate limit, and are given up after 8 tries", async ({ server, github }) => {
    await server.api.config.update.mutate({ project, settings: commenting });
    const message = "You have exceeded a secondary rate limit.";
    github.faults.push({ method: "get", status: 403, message, headers: { "retry-after": "600" } });
    github.faults.push(...Array(20).fill({ method: "get", status: 502 }));
    await upload(server);
    await server.settle();
    server.clock.advance(500);
    await server.settle();
    expect(await server.db.followUp.findMany()).toMatchObject([{ kind: "comment", tries: 1 }]);

    for (let hour = 0; hour < 9; hour++) {
      server.clock.advance(3600);
      await server.settle();
    }

    expect(github.requests).toHaveLength(8);
    expect(await server.db.followUp.count()).toBe(0);
  });

  test("go with their report, and with their project", async ({ server }) => {
    await server.api.config.update.mutate({ project, settings: commenting });
    const [id] = [await upload(server), await upload(server, "another")];
    await server.db.followUp.updateMany({ data: { dueAt: new Date("2100-01-01") } });
    expect(await server.db.followUp.count()).toBe(2);

    await server.db.report.delete({ where: { id } });
    expect(await server.db.followUp.count()).toBe(1);
    await server.api.projects.delete.mutate({ name: project });
    await server.settle();
    expect(await server.db.followUp.count()).toBe(0);
  });
});

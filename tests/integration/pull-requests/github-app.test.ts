import { randomUUID } from "node:crypto";
import { sign } from "@octokit/webhooks-methods";
import { expect, onTestFinished } from "vitest";
import { test } from "../../support/fixtures";
import { APP, startGitHub } from "../../support/github-stand-in";
import { PLAYED_RUNNER, playRunner } from "../../support/played-runner";
import { BROKEN, project, run } from "../attempts/given";

const settings = { repository: "/nowhere/shop.git", githubRepository: "acme/shop", minFailedTests: 9 };
const pull = { branch: "topic", pr: 7, commit: "a".repeat(40) };

async function withGitHub(start, { hasToken = false } = {}) {
  const github = await startGitHub();
  onTestFinished(async () => {
    await github.close();
    expect(github.violations).toEqual([]);
  });
  const env = hasToken ? github.env : { GITHUB_API_URL: github.env.GITHUB_API_URL };
  const server = await start({ env });
  await server.api.config.update.mutate({ project, settings });
  const { action, fields } = await server.api.setup.beginApp.mutate({ forge: "github", organization: "acme" });
  const state = new URL(action).searchParams.get("state");
  const comeBack = (as = server, query = { code: APP.code, state }) =>
    as.request(`/api/v1/github/app?${new URLSearchParams(query)}`, { redirect: "manual" });
  return { github, server, env, action, manifest: JSON.parse(fields.manifest), comeBack };
}

test("the App is made from a manifest by the admin who began, and its key is never shown", async ({ start }) => {
  const { server, action, manifest, comeBack } = await withGitHub(start);
  expect(new URL(action).pathname).toBe("/organizations/acme/settings/apps/new");
  expect(manifest).toMatchObject({ redirect_url: `${server.url}/api/v1/github/app`, public: false });

  expect((await comeBack(await server.as("admin"))).status).toBe(400);
  expect((await comeBack(server, { code: APP.code, state: "made-up" })).status).toBe(400);
  expect((await comeBack()).headers.get("location")).toMatch(/regreen-acme\/installations\/new$/);

  const shown = await server.api.setup.app.query({ forge: "github" });
  expect(shown).toMatchObject({ name: "Regreen acme", isReadable: true });
  const stored = [
    shown,
    await server.db.forgeApp.findMany(),
    await server.db.auditEvent.findMany({ omit: { id: true } }),
  ];
  expect(JSON.stringify(stored)).not.toMatch(new RegExp(`PRIVATE KEY|${APP.webhookSecret}`));
  expect((await server.api.setup.status.query({ project })).mode).toBe("pull-request");
  await server.api.setup.removeApp.mutate({ forge: "github" });
  expect((await server.api.setup.status.query({ project })).mode).toBe("branch");
});

test("its check run marks the failing line, and its button brings a fix with a token for one repository", async ({
  start,
}) => {
  const { github, server: first, env, comeBack } = await withGitHub(start);
  await comeBack();
  await first.stop();
  const server = await start({ env });
  github.installedOn.push("shop");
  const failure = "<failure>Error: no\n    at /ci/tests/pay.spec.ts:31:9</failure>";
  await server.upload(`<testsuite><testcase name="pays" file="pay.spec.ts">${failure}</testcase></testsuite>`, pull);
  await server.settle();
  expect(github.checkRuns).toMatchObject([
    {
      ...{ conclusion: "failure", head_sha: pull.commit, actions: [{ identifier: "fix" }] },
      output: { annotations: [{ path: "pay.spec.ts", start_line: 31, annotation_level: "failure" }] },
    },
  ]);

  async function press(login: string, id = randomUUID()) {
    const event = {
      action: "requested_action",
      requested_action: { identifier: "fix" },
      check_run: github.checkRuns[0],
    };
    const body = JSON.stringify({ ...event, sender: { login }, repository: { full_name: "acme/shop" } });
    const signature = await sign(APP.webhookSecret, body);
    const headers = { "x-github-event": "check_run", "x-github-delivery": id, "x-hub-signature-256": signature };
    await fetch(`${server.url}/api/v1/github/webhook`, { method: "POST", headers, body });
    await server.settle();
  }
  await press("visitor");
  expect(await server.db.attempt.count()).toBe(0);
  // GitHub has withdrawn the token before its time.
  github.appTokens.length = 0;
  for (let time = 0; time < 2; time++) await press("author", "same-delivery");
  expect(await server.db.attempt.findMany()).toMatchObject([{ requestedBy: "author on github" }]);

  const runner = (await playRunner(server.api))!;
  expect(await server.api.runner.gitToken.mutate({ lease: runner.lease })).toMatchObject({
    token: expect.stringMatching(/^ghs_shop_/),
  });
  await runner.finish("fixed");
  await expect(server.api.runner.gitToken.mutate({ lease: runner.lease })).rejects.toThrow(/lease/);
  await server.settle();
  expect(github.checkRuns.at(-1)).toMatchObject({ actions: [{ identifier: "apply" }], external_id: "7" });
  expect(github.appTokens).toHaveLength(1);
});

test("a token keeps working where the App is not installed", async ({ start }) => {
  const { github, server, comeBack } = await withGitHub(start, { hasToken: true });
  await comeBack();
  await run(server, [BROKEN], pull);
  expect([github.checkRuns, github.statuses]).toMatchObject([[], [{ state: "failure" }]]);
});

test.for([
  [{ type: "branch_name_pattern", parameters: { operator: "starts_with", pattern: "team/" } }, "failed"],
  [{ type: "branch_name_pattern", parameters: { operator: "regex", pattern: "^(fix|feat)/" } }, "ok"],
  [{ type: "required_signatures" }, "warning"],
])("the set-up check tells of the ruleset %j", async ([rule, status], { start }) => {
  const { github, server } = await withGitHub(start, { hasToken: true });
  github.rules.push(rule);
  await server.api.setup.tryOnRunner.mutate({ project });
  const { lease } = await server.api.runner.claim.mutate({ runner: PLAYED_RUNNER, wait: false });
  await server.api.runner.finishCheck.mutate({ lease, steps: [{ step: "push", status: "ok", message: "" }] });
  expect((await server.api.setup.status.query({ project })).check.steps).toMatchObject([{ status }]);
});

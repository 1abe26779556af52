// What Regreen needs of every forge. Gitea is real; GitHub and GitLab are stand-ins, held to their API descriptions.
import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { serve } from "@hono/node-server";
import { expect, onTestFinished, test } from "vitest";
import { forgeFor } from "@/server/forges";
import { parseEnv } from "@/server/platform";
import { startGitea } from "../../support/gitea";
import { startGitHub } from "../../support/github-stand-in";
import { GITLAB, startGitLab } from "../../support/gitlab-stand-in";
import { eventually } from "../../support/regreen-process";
import { testClock } from "../../support/server";

const BRANCHES = ["fix/one", "fix/two"];
const A_PAGE_AND_MORE = 110;

/** Each has a protected `main`, an `author` who may write and a `visitor` who may not, and shows what it holds. */
const FORGES = {
  async github() {
    const github = await startGitHub();
    onTestFinished(async () => {
      await github.close();
      expect(github.violations).toEqual([]);
    });
    return {
      ...{ env: github.env, variables: ["GITHUB_API_URL", "GITHUB_TOKEN"], path: "acme/shop", commit: "a".repeat(40) },
      users: { author: "author", visitor: "visitor" },
      rateLimit: { status: 403, message: "You have exceeded a secondary rate limit." },
      pulls: async () => github.pulls,
      comments: async () => github.comments,
      statuses: async () => github.statuses.map(({ state }) => state === "success"),
      reviewers: async () => github.reviewers,
      say: async (pr: number) => github.addComment(pr, "Looks good"),
      merge: async () => Object.assign(github.pulls[0], { state: "closed", merged_at: "2026-03-01T00:00:00Z" }),
    };
  },
  async gitlab() {
    const { env, requests, notes, statuses } = await startGitLab();
    return {
      ...{ env, variables: ["GITLAB_URL", "GITLAB_TOKEN"], path: GITLAB.path, commit: "a".repeat(40) },
      users: { author: "1", visitor: "2" },
      rateLimit: { status: 429, message: "Retry later" },
      pulls: async () =>
        requests.map(({ title, description }) => ({ body: description, draft: /^Draft:/.test(title) })),
      comments: async () => notes,
      statuses: async () => statuses.map(({ state }) => state === "success"),
      reviewers: async () => requests[0].reviewers.map(({ username }) => username),
      say: async () => notes.push({ id: notes.length + 1, body: "Looks good" }),
      merge: async () => Object.assign(requests[0], { state: "merged", merged_at: "2026-03-01T00:00:00Z" }),
    };
  },
  async gitea() {
    const { call, tokens, url, stop } = await startGitea(["bot", "author", "visitor"]);
    onTestFinished(stop);
    const bot = (path: string, body?: object, method?: string) => call("bot", `/repos/bot/shop${path}`, body, method);
    await call("bot", "/user/repos", { name: "shop", auto_init: true, default_branch: "main" });
    await bot("/collaborators/author", { permission: "write" }, "PUT");
    let commit = "";
    for (const new_branch of BRANCHES)
      commit = (await bot("/contents/a.txt", { branch: "main", new_branch, content: btoa(new_branch) })).commit.sha;
    await bot("/branch_protections", { rule_name: "main" });
    return {
      ...{
        env: { GITEA_URL: url, GITEA_TOKEN: tokens.bot },
        variables: ["GITEA_URL", "GITEA_TOKEN"],
        path: "bot/shop",
        commit,
      },
      users: { author: "author", visitor: "visitor" },
      rateLimit: { status: 429, message: "Too Many Requests" },
      pulls: async () => (await bot("/pulls?state=all")).toReversed(),
      comments: () => bot("/issues/1/comments"),
      statuses: async () =>
        (await bot(`/statuses/${commit}`)).toSorted((a, b) => a.id - b.id).map(({ status }) => status === "success"),
      reviewers: async () => (await bot("/pulls/1")).requested_reviewers.map(({ login }) => login),
      say: () => bot("/issues/1/comments", { body: "Looks good" }),
      merge: () =>
        eventually(
          "the merge",
          () =>
            bot("/pulls/1/merge", { Do: "merge" }).then(
              () => true,
              () => false,
            ),
          30,
        ),
    };
  },
};

/** Stands between Regreen and a forge. `fault` may answer in its place, before or after the forge has acted. */
async function startRelay(address: string) {
  const target = new URL(address);
  const relay = {
    url: "",
    fault: null as null | ((method: string, forward: () => Promise<Response>) => Promise<Response>),
  };
  async function fetchFrom(request: Request) {
    const { pathname, search } = new URL(request.url);
    const body = request.method === "GET" ? undefined : await request.text();
    const headers = [...request.headers].filter(([name]) =>
      /^(authorization|private-token|content-type|accept)$/.test(name),
    );
    const forward = () => fetch(target.origin + pathname + search, { method: request.method, headers, body });
    const answer = await (relay.fault?.(request.method, forward) ?? forward());
    const kept = [...answer.headers].filter(([name]) => /^(link|retry-after|content-type|x-.*page)$/.test(name));
    return new Response((await answer.text()) || null, { status: answer.status, headers: kept });
  }
  const server = serve({ fetch: fetchFrom, hostname: "127.0.0.1", port: 0, overrideGlobalObjects: false });
  await once(server, "listening");
  onTestFinished(() => void server.close());
  relay.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}${target.pathname.replace(/\/$/, "")}`;
  return relay;
}

test.each(Object.keys(FORGES))("%s keeps the contract", async (name) => {
  const held = await FORGES[name]();
  const [urlName, tokenName] = held.variables;
  const relay = await startRelay(held.env[urlName]);
  const clock = testClock();
  const contextWith = (env = {}) => ({
    ...{ clock, stopping: new AbortController().signal },
    env: parseEnv({ ...held.env, [urlName]: relay.url, ...env }),
  });
  const settings = { forge: name, repository: `git@forge.example:${held.path}.git` };
  const context = contextWith();
  const forge = forgeFor(context.env, settings);
  const pulls = forge.pulls!;
  const [one, two] = BRANCHES.map((fixBranch) => ({ branch: "main", fixBranch, prNumber: null, prUrl: null }));
  const text = { title: "Mend the total", body: "Was it meant?", proposal: true };

  // The answer to the first try is lost.
  relay.fault = async (method, forward) => {
    const answer = await forward();
    return method === "POST" ? Response.json({ message: "Lost" }, { status: 500 }) : answer;
  };
  await expect(pulls.open(context, one, text)).rejects.toMatchObject({ name: "ForgeError", advice: undefined });
  // The second does not find it at first, and is told that it exists.
  relay.fault = async () => ((relay.fault = null), Response.json([]));
  const { number } = await pulls.open(context, one, text);
  expect(await held.pulls()).toMatchObject([{ draft: true, body: expect.stringContaining("Was it meant?") }]);
  await pulls.open(context, one, { ...text, body: "Approved.", proposal: false });
  expect(await held.pulls()).toMatchObject([{ draft: false, body: "Approved." }]);

  for (let count = 0; count < A_PAGE_AND_MORE; count++) await held.say(number);
  await pulls.comment(context, number, "tests", "Red");
  for (let count = 0; count < A_PAGE_AND_MORE; count++) await held.say(number);
  for (const said of ["Green", "Green"]) await pulls.comment(context, number, "tests", said);
  const own = (await held.comments()).filter(({ body }) => body.includes("regreen:tests"));
  expect(own).toMatchObject([{ body: expect.stringMatching(/Green$/) }]);

  const status = {
    commit: held.commit,
    name: "regreen/shop",
    description: "1 new failure",
    url: "http://regreen.example/r",
  };
  for (const passes of [false, true]) await pulls.setStatus(context, { ...status, passes });
  expect(await held.statuses()).toEqual([false, true]);
  await pulls.requestReview(context, number, ["author"]);
  expect(await held.reviewers()).toEqual(["author"]);

  expect(await pulls.mayWrite(context, held.users.author)).toBe(true);
  expect(await pulls.mayWrite(context, held.users.visitor)).toBe(false);
  expect(await pulls.isProtected(context, "main")).toBe(true);
  expect(await pulls.isProtected(context, one.fixBranch)).toBe(false);
  expect(await pulls.sourceOf(context, number)).toMatchObject({ branch: one.fixBranch, isFork: false });

  expect(await forge.follow(context, two)).toBeNull();
  await pulls.open(context, two, text);
  for (let time = 0; time < 2; time++) await pulls.close(context, two);
  expect(await forge.follow(context, two)).toMatchObject({ review: "closed" });
  const known = { ...one, prNumber: number };
  expect(await forge.follow(context, known)).toMatchObject({ review: "open" });
  await held.merge();
  expect(await forge.follow(context, known)).toMatchObject({ review: "merged", mergedAt: expect.any(Date) });
  expect(await pulls.close(context, known)).toBeNull();

  relay.fault = async () => Response.json(held.rateLimit, { ...held.rateLimit, headers: { "retry-after": "60" } });
  const { pausedUntil, advice } = await forge.follow(context, known).catch((error) => error);
  expect([advice, pausedUntil > clock.now()]).toEqual([undefined, true]);
  relay.fault = null;
  clock.advance(61);
  expect(await pulls.check(context)).toMatchObject({ status: "ok" });

  const expired = contextWith({ [tokenName]: "e".repeat(40) });
  await expect(forgeFor(expired.env, settings).follow(expired, known)).rejects.toMatchObject({
    advice: expect.stringContaining(`refused ${tokenName}`),
  });
});

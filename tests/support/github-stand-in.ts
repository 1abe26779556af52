import { createVerify, generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { serve } from "@hono/node-server";
import { Hono } from "hono";
import { packageFile } from "@/system";
import { describedBy } from "./api-description";

export const GITHUB_TOKEN = "stand-in-github-token";
export const APP = { code: "code-for-tests", webhookSecret: "secret-of-the-app" };
const BODY_LIMIT = 65_536;

const description = JSON.parse(
  readFileSync(packageFile("node_modules/@octokit/openapi/generated/api.github.com.json"), "utf8"),
);
const { problemsOf, least } = describedBy(description);

/** The part of GitHub's API that Regreen uses, on loopback. Requests and answers are checked against GitHub's own description. */
export async function startGitHub({
  onPull = () => {},
  drafts = true,
  onRef = async () => true,
  onCommit = null,
} = {}) {
  const { schemas } = description.components;
  const state = { pulls: [], comments: [], violations: [], requests: [], faults: [] };
  const records = { statuses: [], checkRuns: [], reviewers: [], rules: [], appTokens: [], installedOn: [] };
  const app = new Hono().basePath("/api");
  const invalid = (message) => [
    422,
    { message: "Validation Failed", documentation_url: "", errors: [{ code: "custom", message }] },
  ];

  const hasToken = ({ header }) => [GITHUB_TOKEN, ...records.appTokens].some((token) => header === `token ${token}`);

  function operation(method, path, handle, admits = hasToken) {
    const { requestBody, responses } = description.paths[path][method];
    app.on(method, "/v3" + path.replace(/\{(\w+)\}/g, ":$1"), async ({ req }) => {
      state.requests.push(`${method} ${req.path}`);
      if (!admits({ header: req.header("authorization") }))
        return Response.json({ message: "Bad credentials" }, { status: 401 });
      const index = state.faults.findIndex((fault) => fault.method === method);
      const [fault] = index < 0 ? [] : state.faults.splice(index, 1);
      const refuse = () => Response.json({ message: fault.message ?? "Fault" }, fault);
      if (fault && !fault.afterWriting) return refuse();

      const input = requestBody ? await req.json() : req.query();
      if (requestBody) state.violations.push(...problemsOf(requestBody, input));
      const [status, body, headers] =
        input.body?.length > BODY_LIMIT ? invalid("Body is too long") : await handle(input, req);
      if (responses[status]?.$ref || responses[status]?.content)
        state.violations.push(...problemsOf(responses[status], body));
      return fault ? refuse() : Response.json(body, { status, headers });
    });
  }

  const pullOf = (req) => state.pulls.find(({ number }) => number === Number(req.param("pull_number")));
  operation("get", "/repos/{owner}/{repo}/pulls", ({ head, state: wanted = "open" }) => [
    200,
    state.pulls.filter((pull) => (!head || pull.head.label === head) && ["all", pull.state].includes(wanted)),
  ]);
  operation("post", "/repos/{owner}/{repo}/pulls", ({ head, base, title, body, draft = false }, req) => {
    if (draft && !drafts) return invalid("Draft pull requests are not supported in this repository.");
    const { owner, repo } = req.param();
    const label = `${owner}:${head}`;
    if (state.pulls.some((pull) => pull.head.label === label && pull.state === "open")) {
      return invalid(`A pull request already exists for ${label}.`);
    }
    const [pull, number] = [least(schemas["pull-request"]), 101 + state.pulls.length];
    Object.assign(pull, {
      number,
      title,
      body,
      draft,
      node_id: `PR_${number}`,
      state: "open",
      html_url: `https://github.example/${owner}/${repo}/pull/${number}`,
    });
    Object.assign(pull.head, { ref: head, label });
    Object.assign(pull.base, { ref: base });
    state.pulls.push(pull);
    onPull();
    return [201, pull];
  });
  operation("get", "/repos/{owner}/{repo}/pulls/{pull_number}", (_, req) =>
    pullOf(req) ? [200, pullOf(req)] : [404, {}],
  );
  operation("patch", "/repos/{owner}/{repo}/pulls/{pull_number}", (input, req) => [
    200,
    Object.assign(pullOf(req), input),
  ]);

  app.post("/graphql", async ({ req }) => {
    state.requests.push(`post ${req.path}`);
    const { query, variables } = await req.json();
    if (onCommit && query.includes("createCommitOnBranch(input: $input)"))
      return Response.json({ data: { createCommitOnBranch: { commit: { oid: await onCommit(variables.input) } } } });
    const pull = state.pulls.find(({ node_id }) => node_id === variables.id);
    const known = /markPullRequestReadyForReview\(input: \{ pullRequestId: \$id \}\)/.test(query);
    if (!pull || !known || !hasToken({ header: req.header("authorization") })) {
      state.violations.push(`An unknown GraphQL call: ${query}`);
      return Response.json({ errors: [{ type: "NOT_FOUND", message: "Could not resolve to a node." }] });
    }
    pull.draft = false;
    return Response.json({ data: { markPullRequestReadyForReview: { pullRequest: { isDraft: false } } } });
  });

  function addComment(pr, body) {
    state.comments.push({ ...least(schemas["issue-comment"]), id: 3_000_000_000 + state.comments.length, pr, body });
    return state.comments.at(-1);
  }
  const comments = "/repos/{owner}/{repo}/issues/{issue_number}/comments";
  operation("post", comments, ({ body }, req) => [201, addComment(Number(req.param("issue_number")), body)]);
  operation("get", comments, ({ page = 1, per_page = 30 }, req) => {
    const all = state.comments.filter(({ pr }) => pr === Number(req.param("issue_number")));
    const size = Math.min(per_page, 100);
    const next = new URL(req.url);
    next.searchParams.set("page", Number(page) + 1);
    return [
      200,
      all.slice((page - 1) * size, page * size),
      all.length > page * size ? { link: `<${next}>; rel="next"` } : {},
    ];
  });
  operation("patch", "/repos/{owner}/{repo}/issues/comments/{comment_id}", (input, req) => [
    200,
    Object.assign(
      state.comments.find(({ id }) => id === Number(req.param("comment_id"))),
      input,
    ),
  ]);

  const repo = "/repos/{owner}/{repo}";
  operation("post", `${repo}/statuses/{sha}`, (input) => (records.statuses.push(input), [201, least(schemas.status)]));
  operation("get", `${repo}/collaborators/{username}/permission`, (_, req) => {
    const permission = req.param("username") === "author" ? "write" : "read";
    return [200, { permission, role_name: permission, user: null }];
  });
  operation("get", `${repo}/branches/{branch}`, (_, req) => [
    200,
    { ...least(schemas["branch-with-protection"]), protected: req.param("branch") === "main" },
  ]);
  operation("post", `${repo}/pulls/{pull_number}/requested_reviewers`, ({ reviewers }) => {
    records.reviewers.push(...reviewers);
    return [201, least(schemas["pull-request-simple"])];
  });
  operation("get", `${repo}/rules/branches/{branch}`, () => [200, records.rules]);
  operation("post", `${repo}/git/refs`, async (input) =>
    (await onRef(input))
      ? [201, { ...least(schemas["git-ref"]), object: { type: "commit", sha: input.sha, url: "https://example.com/" } }]
      : invalid("Reference already exists"),
  );

  let keys;
  const isApp = ({ header = "" }) => {
    const [, signed, signature] = /^bearer (.+)\.(.+)$/i.exec(header) ?? [];
    return signed && createVerify("RSA-SHA256").update(signed).verify(keys.publicKey, signature, "base64url");
  };
  operation(
    "post",
    "/app-manifests/{code}/conversions",
    (_, req) => {
      if (req.param("code") !== APP.code) return [404, {}];
      keys = generateKeyPairSync("rsa", { modulusLength: 2048 });
      const pem = keys.privateKey.export({ type: "pkcs1", format: "pem" });
      const secrets = { pem, webhook_secret: APP.webhookSecret, client_id: "id", client_secret: "secret" };
      const named = { id: 7, name: "Regreen acme", html_url: "https://github.example/apps/regreen-acme" };
      return [
        201,
        {
          ...least({ ...schemas.integration, nullable: false }),
          owner: least(schemas["simple-user"]),
          ...named,
          ...secrets,
        },
      ];
    },
    () => true,
  );
  operation(
    "get",
    `${repo}/installation`,
    (_, req) => (records.installedOn.includes(req.param("repo")) ? [200, least(schemas.installation)] : [404, {}]),
    isApp,
  );
  operation(
    "post",
    "/app/installations/{installation_id}/access_tokens",
    ({ repositories }) => {
      records.appTokens.push(`ghs_${repositories}_${state.requests.length}`);
      return [201, { token: records.appTokens.at(-1), expires_at: "2100-01-01T00:00:00Z" }];
    },
    isApp,
  );
  operation(
    "post",
    `${repo}/check-runs`,
    (input) => (records.checkRuns.push(input), [201, least(schemas["check-run"])]),
    ({ header }) => records.appTokens.some((token) => header === `token ${token}`),
  );

  const server = serve({ fetch: app.fetch, hostname: "127.0.0.1", port: 0, overrideGlobalObjects: false });
  await once(server, "listening");
  return {
    ...state,
    ...records,
    addComment,
    env: { GITHUB_TOKEN, GITHUB_API_URL: `http://127.0.0.1:${server.address().port}/api/v3` },
    close: () => once(server.close(), "close"),
  };
}

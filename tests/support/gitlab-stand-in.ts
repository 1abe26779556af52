import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import type { AddressInfo } from "node:net";
import { serve } from "@hono/node-server";
import { Hono } from "hono";
import { expect, onTestFinished } from "vitest";
import { packageFile } from "@/system";
import { describedBy } from "./api-description";

export const GITLAB = { token: "gitlab-token", secret: "gitlab-secret", path: "acme/web/shop" };
const USERS = [
  { id: 1, username: "author", access_level: 30 },
  { id: 2, username: "visitor", access_level: 20 },
];

// GitLab's description is in no package, and not ours to ship, so it lies beside the checkout.
const file = packageFile("..", "shared", "forges", "gitlab-openapi.json");
const description = existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : null;
const { problemsOf, resolve } = describedBy(description);

/** What the description has against one call. It allows any field, so unknown ones are looked for here. */
function violationsOf(method: string, path: string, input: object, status: number, answer: unknown): string[] {
  const operation = description.paths[path]?.[method];
  if (!operation) return [`There is no ${method} ${path}.`];
  const { requestBody, parameters = [], responses } = operation;
  const fieldsOf = (node) => Object.keys(resolve(resolve(node).items ?? node).properties);
  const schemaOf = (content) => content?.content?.["application/json"].schema;
  const taken = requestBody ? fieldsOf(schemaOf(requestBody)) : parameters.map((each) => resolve(each).name);
  const given = schemaOf(responses[status]);
  return [
    ...(requestBody ? problemsOf(requestBody, input) : []),
    ...(responses[status] ? [] : [`${status} is no answer.`]),
    ...Object.keys(input).filter((name) => !taken.includes(name)),
    ...(given ? Object.keys([answer].flat()[0] ?? {}).filter((name) => !fieldsOf(given).includes(name)) : []),
  ].map((problem) => `${method} ${path}: ${problem}`);
}

/** The part of GitLab's API that Regreen uses, on loopback. */
export async function startGitLab() {
  const [requests, notes, statuses] = [[], [], []] as Record<string, unknown>[][];
  const violations: string[] = [];
  const app = new Hono();
  const server = serve({ fetch: app.fetch, hostname: "127.0.0.1", port: 0, overrideGlobalObjects: false });
  await once(server, "listening");
  onTestFinished(() => {
    server.close();
    expect(violations).toEqual([]);
  });
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  function operation(method: string, path: string, handle) {
    app.on(method, `/api/v4${path}`.replace(/\{(\w+)\}/g, ":$1"), async ({ req }) => {
      if (req.header("private-token") !== GITLAB.token || (req.param("id") ?? GITLAB.path) !== GITLAB.path)
        return Response.json({ message: "401 Unauthorized" }, { status: 401 });
      const input = method === "get" ? req.query() : await req.json();
      const [status, body, headers] = handle(input, req.param(), req.url);
      if (description) violations.push(...violationsOf(method, `/api/v4${path}`, input, status, body));
      return Response.json(body, { status, headers });
    });
  }
  function paged(all: unknown[], { page = 1, per_page = 20 }, address: string) {
    const next = new URL(address);
    next.searchParams.set("page", String(+page + 1));
    const more = all.length > page * per_page ? { link: `<${next}>; rel="next"`, "x-next-page": `${+page + 1}` } : {};
    return [
      200,
      all.slice((page - 1) * per_page, page * per_page),
      { "x-page": `${page}`, "x-per-page": `${per_page}`, ...more },
    ];
  }

  const [project, all] = ["/projects/{id}", "/projects/{id}/merge_requests"];
  operation("get", all, (query, _, address) =>
    paged(
      requests.filter((each) => each.source_branch === query.source_branch),
      query,
      address,
    ),
  );
  operation("post", all, (input) => {
    if (requests.some((each) => each.source_branch === input.source_branch && each.state === "opened"))
      return [409, { message: ["Another open merge request already exists for this source branch"] }];
    const iid = requests.length + 1;
    const made = { iid, state: "opened", web_url: `${url}/${GITLAB.path}/-/merge_requests/${iid}` };
    return [201, requests[requests.push({ ...input, ...made, source_project_id: 1, target_project_id: 1 }) - 1]];
  });
  operation("get", `${all}/{merge_request_iid}`, (_, at) => [200, requests[at.merge_request_iid - 1]]);
  operation("put", `${all}/{merge_request_iid}`, ({ state_event, reviewer_ids, ...text }, at) => {
    const reviewers = reviewer_ids && { reviewers: USERS.filter(({ id }) => reviewer_ids.includes(id)) };
    return [
      200,
      Object.assign(requests[at.merge_request_iid - 1], text, reviewers, state_event && { state: "closed" }),
    ];
  });
  operation("get", `${all}/{noteable_id}/notes`, (query, _, address) => paged(notes.toReversed(), query, address));
  operation("post", `${all}/{noteable_id}/notes`, (input) => [
    201,
    notes[notes.push({ ...input, id: notes.length + 1 }) - 1],
  ]);
  operation("put", `${all}/{noteable_id}/notes/{note_id}`, (input, at) => [
    200,
    Object.assign(notes[at.note_id - 1], input),
  ]);
  operation("post", `${project}/statuses/{sha}`, (input) => [200, { id: statuses.push(input), status: input.state }]);
  operation("get", `${project}/members/all/{user_id}`, (_, at) =>
    USERS[at.user_id - 1] ? [200, USERS[at.user_id - 1]] : [404, { message: "404 Not found" }],
  );
  operation("get", `${project}/repository/branches/{branch}`, (_, { branch }) => [
    200,
    { name: branch, protected: branch === "main" },
  ]);
  operation("get", "/users", ({ username }) => [
    200,
    USERS.filter((each) => each.username === username).map(({ id }) => ({ id, username })),
  ]);

  const env = { GITLAB_URL: url, GITLAB_TOKEN: GITLAB.token, GITLAB_WEBHOOK_SECRET: GITLAB.secret };
  return { requests, notes, statuses, env, settings: { repository: `${url}/${GITLAB.path}.git` } };
}

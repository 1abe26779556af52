// Gitea, and Forgejo, which has the same API.
import { createHmac } from "node:crypto";
import { ContentType, giteaApi, type PullRequest } from "gitea-js";
import { z } from "zod";
import { type ForgeKind, payloadOf } from "./forge";
import { markdown } from "./markdown";
import { pathOn, type Remote, type RemotePull, REQUEST_TIMEOUT_MS, requireSecret, restForge } from "./rest-forge";

const PAGE = 50;
const MOST_PAGES = 10;
const markup = markdown({ maxBody: 60_000, triggers: /[@#]|!(?=\d)|:(?=\/\/)|\bwww(?=\.)/gi });

function pullOf({
  number = 0,
  html_url: url = "",
  title = "",
  body = "",
  head,
  base,
  ...state
}: PullRequest): RemotePull {
  return {
    ...{ pull: { number, url, reference: `#${number}` }, title, body },
    ...{ branch: head?.label ?? "", isFork: head?.repo_id !== base?.repo_id },
    ...(state.merged
      ? {
          review: "merged",
          mergedAt: state.merged_at ? new Date(state.merged_at) : undefined,
          mergedBy: state.merged_by?.login,
        }
      : { review: state.state === "open" ? "open" : "closed" }),
  };
}

function remoteOf(url: string, token: string, [owner, name]: [string, string]): Remote {
  const customFetch: typeof fetch = (to, init) =>
    fetch(to, { ...init, signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS) });
  const { repos } = giteaApi(url, { token, customFetch });
  return {
    pull: async (number) => pullOf((await repos.repoGetPullRequest(owner, name, number)).data),
    async pullFrom(branch) {
      for (let page = 1; page <= MOST_PAGES; page++) {
        const { data } = await repos.repoListPullRequests(owner, name, {
          state: "all",
          sort: "recentupdate",
          page,
          limit: PAGE,
        });
        const found = data.map(pullOf).find((pull) => pull.branch === branch && !pull.isFork);
        if (found || data.length === 0) return found;
      }
      return undefined;
    },
    create: async ({ from, to, ...text }) =>
      pullOf((await repos.repoCreatePullRequest(owner, name, { head: from, base: to, ...text })).data),
    update: (number, { close, ...text }) =>
      repos.repoEditPullRequest(owner, name, number, { ...text, ...(close && { state: "closed" }) }),
    comments: async (number) =>
      (await repos.issueGetComments(owner, name, number)).data.map(({ id = 0, body = "" }) => ({ id, body })),
    writeComment: (number, body, id) =>
      id === undefined
        ? repos.issueCreateComment(owner, name, number, { body })
        : repos.issueEditComment(owner, name, id, { body }),
    setStatus: ({ commit, name: context, passes, description, url: target_url }) =>
      repos.repoCreateStatus(owner, name, encodeURIComponent(commit), {
        context,
        description,
        target_url,
        state: passes ? "success" : "failure",
      }),
    mayWrite: async (user) =>
      ["write", "admin", "owner"].includes(
        (await repos.repoGetRepoPermissions(owner, name, encodeURIComponent(user))).data.permission ?? "",
      ),
    isProtected: async (branch) =>
      (await repos.repoGetBranch(owner, name, encodeURIComponent(branch))).data.protected !== false,
    requestReview: (number, owners) =>
      repos.repoCreatePullReviewRequests(
        owner,
        name,
        number,
        {
          reviewers: owners.filter((each) => !each.includes("/")),
          team_reviewers: owners.flatMap((each) => each.split("/").slice(1)),
        },
        // The client names no content type for this call, and Gitea refuses that.
        { type: ContentType.Json },
      ),
  };
}

const repository = z.object({ full_name: z.string() });
const pullEvent = z.object({
  action: z.string(),
  pull_request: z.custom<PullRequest>((value) => typeof value === "object"),
});
const commentEvent = z.object({
  ...{ action: z.string(), repository, is_pull: z.boolean().optional(), issue: z.object({ number: z.int32() }) },
  comment: z.object({ id: z.number(), body: z.string(), user: z.object({ login: z.string() }) }),
});

export const gitea: ForgeKind = {
  name: "gitea",

  locate({ GITEA_TOKEN: token, GITEA_URL: url, GITEA_WEBHOOK_SECRET: secret }, settings) {
    if (!token || !url) return "GITEA_TOKEN and GITEA_URL are not set";
    const path = pathOn(url, settings) ?? "";
    const [owner, name, deeper] = path.split("/");
    if (!owner || !name || deeper) return `the repository is not on the Gitea at ${url}`;
    return restForge({
      ...{
        name: "gitea",
        path,
        ownerRules: "gitea",
        label: "Gitea",
        token: "GITEA_TOKEN",
        draftPrefix: "WIP: ",
        markup,
      },
      takesCommands: Boolean(secret),
      remote: remoteOf(url, token, [owner, name]),
      responseOf: (error) => (error instanceof Response ? error : undefined),
    });
  },

  readWebhook({ GITEA_WEBHOOK_SECRET }, { header, body }) {
    requireSecret("GITEA_WEBHOOK_SECRET", GITEA_WEBHOOK_SECRET, (secret) => [
      createHmac("sha256", secret).update(body).digest("hex"),
      header("x-gitea-signature") ?? header("x-forgejo-signature"),
    ]);
    switch (header("x-gitea-event") ?? header("x-forgejo-event")) {
      case "pull_request": {
        const { action, pull_request } = pullEvent.parse(payloadOf(body));
        const found = pullOf(pull_request);
        return action === "closed" || action === "reopened"
          ? { ...found, kind: "review", prUrl: found.pull.url }
          : null;
      }
      case "issue_comment": {
        const { action, is_pull, issue, comment, repository } = commentEvent.parse(payloadOf(body));
        const { login } = comment.user;
        const said = { id: String(comment.id), path: repository.full_name, pr: issue.number, text: comment.body };
        return action === "created" && is_pull ? { kind: "comment", ...said, user: { id: login, name: login } } : null;
      }
      default:
        return null;
    }
  },
};

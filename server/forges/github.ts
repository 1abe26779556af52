import { verify } from "@octokit/webhooks-methods";
import { z } from "zod";
import { AppError, messageOf } from "@/lib/errors";
import { clip } from "@/lib/text";
import {
  appsOf,
  type Context,
  type Fix,
  type Forge,
  type ForgeKind,
  type News,
  parseRemote,
  payloadOf,
  PROPOSAL_MARKER,
  type Pull,
  type PullText,
  type Standing,
} from "./forge";
import { type Api, appFlow, ask as askGitHub, clientFor, type Repository } from "./github-client";
import { checkBranch, commit, setStatus } from "./github-commits";
import { markdown } from "./markdown";

const MAX_TITLE = 256;
const markup = markdown({
  // GitHub refuses a body over 65,536 characters; the rest is room for a marker and the closing line.
  maxBody: 60_000,
  triggers: /[@#]|:(?=\/\/)|\bwww(?=\.)|\bGH(?=-\d)/gi,
});

const pullState = z.object({
  html_url: z.string(),
  state: z.string(),
  merged_at: z.iso.datetime({ offset: true }).nullable(),
  merged_by: z.object({ login: z.string() }).nullish(),
});
type PullState = z.infer<typeof pullState>;
type GitHubPull = PullState & { number: number; node_id: string; body: string | null; draft?: boolean };
type Findable = Pick<Fix, "fixBranch" | "prNumber" | "prUrl">;

const pullOf = ({ number, html_url }: GitHubPull): Pull => ({ number, url: html_url, reference: `#${number}` });

function standingOf({ state, merged_at, merged_by }: PullState): Standing {
  if (merged_at) return { review: "merged", mergedAt: new Date(merged_at), mergedBy: merged_by?.login };
  return { review: state === "open" ? "open" : "closed" };
}

async function findPull(api: Api, repository: Repository, fix: Findable): Promise<GitHubPull | null> {
  const { prNumber, prUrl, fixBranch } = fix;
  if (prNumber !== null) {
    const pull = { ...repository, pull_number: prNumber };
    const { data } = await api.request("GET /repos/{owner}/{repo}/pulls/{pull_number}", pull);
    // Another agent server's pull request may lie in another repository.
    return fixBranch || prUrl?.toLowerCase().startsWith(data.html_url.toLowerCase()) ? data : null;
  }
  if (!fixBranch) return null;
  const head = `${repository.owner}:${fixBranch}`;
  const { data } = await api.request("GET /repos/{owner}/{repo}/pulls", { ...repository, head, state: "all" });
  // GitHub ignores a filter that it cannot resolve, and then lists every pull request.
  return data.find((pull) => pull.head.ref === fixBranch) ?? null;
}

/** Stands in for the draft state where a repository has none. */
const NO_DRAFT_PREFIX = "[Needs review] ";
// The REST API can open a draft, but only GraphQL can make it ready.
const MARK_READY = `mutation ($id: ID!) {
  markPullRequestReadyForReview(input: { pullRequestId: $id }) { pullRequest { isDraft } }
}`;

const bodyOf = ({ body, proposal }: PullText): string => (proposal ? `${body}\n\n${PROPOSAL_MARKER}` : body);
const titleOf = ({ title, proposal }: PullText, draft: boolean): string =>
  clip(proposal && !draft ? NO_DRAFT_PREFIX + title : title, MAX_TITLE);

async function updatePull(api: Api, repository: Repository, pull: GitHubPull, text: PullText): Promise<GitHubPull> {
  if (pull.state !== "open") return pull;
  const wasProposal = pull.body?.includes(PROPOSAL_MARKER);
  // First, since the new body no longer has the marker that asks for it.
  if (wasProposal && pull.draft && !text.proposal) await api.graphql(MARK_READY, { id: pull.node_id });
  const title = wasProposal || text.proposal ? { title: titleOf(text, pull.draft === true) } : {};
  const update = { ...repository, pull_number: pull.number, body: bodyOf(text), ...title };
  await api.request("PATCH /repos/{owner}/{repo}/pulls/{pull_number}", update);
  return pull;
}

async function openPull(
  api: Api,
  repository: Repository,
  fix: Fix & { fixBranch: string },
  text: PullText,
  draft = text.proposal,
): Promise<GitHubPull> {
  const existing = await findPull(api, repository, fix);
  if (existing) return updatePull(api, repository, existing, text);
  try {
    const branches = { head: fix.fixBranch, base: fix.branch };
    const create = { ...repository, ...branches, title: titleOf(text, draft), body: bodyOf(text), draft };
    return (await api.request("POST /repos/{owner}/{repo}/pulls", create)).data;
  } catch (error) {
    // Both of these are a 422, like any other invalid request; only the message tells them apart.
    if (draft && /draft pull requests are not supported/i.test(messageOf(error)))
      return openPull(api, repository, fix, text, false);
    const raced = /already exists/i.test(messageOf(error)) ? await findPull(api, repository, fix) : null;
    if (!raced) throw error;
    return updatePull(api, repository, raced, text);
  }
}

async function closePull(api: Api, repository: Repository, fix: Findable): Promise<Pull | null> {
  const pull = await findPull(api, repository, fix);
  if (!pull || pull.merged_at) return null;
  const update = { ...repository, pull_number: pull.number, state: "closed" } as const;
  if (pull.state === "open") await api.request("PATCH /repos/{owner}/{repo}/pulls/{pull_number}", update);
  return pullOf(pull);
}

async function keepComment(api: Api, repository: Repository, pr: number, key: string, text: string): Promise<void> {
  const marker = `<!-- regreen:${key} -->`;
  const body = `${marker}\n${text}`;
  const issue = { ...repository, issue_number: pr };
  const comments = await api.paginate("GET /repos/{owner}/{repo}/issues/{issue_number}/comments", {
    ...issue,
    per_page: 100,
  });
  const own = comments.find((comment) => comment.body?.startsWith(marker));
  if (!own) await api.request("POST /repos/{owner}/{repo}/issues/{issue_number}/comments", { ...issue, body });
  else if (own.body !== body) {
    const update = { ...repository, comment_id: Number(own.id), body };
    await api.request("PATCH /repos/{owner}/{repo}/issues/comments/{comment_id}", update);
  }
}

function forgeOf(
  repository: Repository,
  { takesCommands, hasApp }: Record<"takesCommands" | "hasApp", boolean>,
): Forge {
  const ask = <Answer>(context: Context, work: (api: Api, isApp: boolean) => Promise<Answer>): Promise<Answer> =>
    askGitHub(context, repository, work);
  return {
    ...{ name: "github", path: `${repository.owner}/${repository.repo}`, ownerRules: "github", takesCommands },
    async gitToken(context) {
      const { token, isApp } = await clientFor(context, repository);
      return isApp ? { token, apiUrl: context.env.GITHUB_API_URL } : null;
    },
    pulls: {
      markup,
      isRich: hasApp,
      setStatus: (context, status) => ask(context, (api, isApp) => setStatus(api, isApp, repository, status)),
      checkBranch: (context, branch) => ask(context, (api) => checkBranch(api, repository, branch)),
      commit: (context, wanted) => ask(context, (api) => commit(api, repository, wanted)),
      mayWrite: (context, username) =>
        ask(context, async (api) => {
          const { data } = await api.request("GET /repos/{owner}/{repo}/collaborators/{username}/permission", {
            ...repository,
            username,
          });
          return data.permission === "admin" || data.permission === "write";
        }),
      sourceOf: (context, pr) =>
        ask(context, async (api) => {
          const { head, base } = (
            await api.request("GET /repos/{owner}/{repo}/pulls/{pull_number}", { ...repository, pull_number: pr })
          ).data;
          return { branch: head.ref, isFork: head.repo?.full_name !== base.repo?.full_name };
        }),
      isProtected: (context, branch) =>
        ask(
          context,
          async (api) =>
            (await api.request("GET /repos/{owner}/{repo}/branches/{branch}", { ...repository, branch })).data
              .protected,
        ),
      requestReview: (context, pr, owners) =>
        ask(context, async (api) => {
          const [reviewers, team_reviewers] = [
            owners.filter((each) => !each.includes("/")),
            owners.flatMap((each) => each.split("/").slice(1)),
          ];
          await api.request("POST /repos/{owner}/{repo}/pulls/{pull_number}/requested_reviewers", {
            ...repository,
            pull_number: pr,
            reviewers,
            team_reviewers,
          });
        }),
      open: async (context, fix, text) => pullOf(await ask(context, (api) => openPull(api, repository, fix, text))),
      close: (context, fix) => ask(context, (api) => closePull(api, repository, fix)),
      comment: (context, pr, key, text) => ask(context, (api) => keepComment(api, repository, pr, key, text)),
      async check(context) {
        const pulls = `the pull requests of ${repository.owner}/${repository.repo}`;
        try {
          await ask(context, (api) => api.request("GET /repos/{owner}/{repo}/pulls", { ...repository, per_page: 1 }));
          return { status: "ok", message: `GITHUB_TOKEN can read ${pulls}. Writing was not tried.` };
        } catch (error) {
          return { status: "failed", message: `GITHUB_TOKEN cannot read ${pulls}: ${messageOf(error)}` };
        }
      },
    },
    async follow(context, fix) {
      const pull = await ask(context, (api) => findPull(api, repository, fix));
      return pull && { ...standingOf(pull), pull: pullOf(pull) };
    },
  };
}

/** The `owner/name` of a remote that lies on the GitHub of `apiUrl`. */
export function repositoryOn(apiUrl: string, remote: string): string | null {
  const { host, path = "" } = parseRemote(remote) ?? {};
  return host === new URL(apiUrl).hostname.replace(/^api\./, "") && /^[\w.-]+\/[\w.-]+$/.test(path) ? path : null;
}

const pullEvent = z.object({ action: z.string(), pull_request: pullState });

const commentEvent = z.object({
  action: z.string(),
  repository: z.object({ full_name: z.string() }),
  issue: z.object({ number: z.int32(), pull_request: z.unknown().optional() }),
  comment: z.object({ id: z.number(), body: z.string(), user: z.object({ login: z.string() }) }),
});

const buttonEvent = z.object({
  repository: z.object({ full_name: z.string() }),
  sender: z.object({ login: z.string() }),
  check_run: z.object({ external_id: z.coerce.number().pipe(z.int32().positive()) }),
  requested_action: z.object({ identifier: z.enum(["fix", "apply"]) }),
});

/** `id` is the delivery's, which stays the same when GitHub sends it again. */
function readButton(id: string | undefined, body: string): News | null {
  const { data } = buttonEvent.safeParse(payloadOf(body));
  if (!id || !data) return null;
  const { repository, sender, check_run, requested_action } = data;
  const said = {
    path: repository.full_name,
    pr: check_run.external_id,
    text: `/regreen ${requested_action.identifier}`,
  };
  return { kind: "comment", id: id.replace(/[^\w-]/g, ""), ...said, user: { id: sender.login, name: sender.login } };
}

export const github: ForgeKind = {
  name: "github",
  app: appFlow,

  locate(env, { repository, githubRepository, forge }) {
    const { GITHUB_TOKEN, GITHUB_API_URL, GITHUB_WEBHOOK_SECRET } = env;
    const hasApp = appsOf(env).has("github");
    if (!GITHUB_TOKEN && !hasApp) return "GITHUB_TOKEN is not set";
    const chosen = forge === "github" ? parseRemote(repository)?.path : undefined;
    const [owner, repo] = (githubRepository || (repositoryOn(GITHUB_API_URL, repository) ?? chosen))?.split("/") ?? [];
    return owner && repo
      ? forgeOf({ owner, repo }, { hasApp, takesCommands: hasApp || Boolean(GITHUB_WEBHOOK_SECRET) })
      : `the repository is not on the GitHub at ${GITHUB_API_URL}`;
  },

  async readWebhook(env, { header, body }) {
    const secrets = [env.GITHUB_WEBHOOK_SECRET, appsOf(env).get("github")?.webhookSecret].flatMap((each) => each || []);
    if (secrets.length === 0) throw new AppError("forbidden", "Set GITHUB_WEBHOOK_SECRET to receive webhooks.");
    const signature = header("x-hub-signature-256");
    const matches = signature && body ? await Promise.all(secrets.map((each) => verify(each, body, signature))) : [];
    if (!matches.includes(true))
      throw new AppError("unauthorized", "X-Hub-Signature-256 does not match GITHUB_WEBHOOK_SECRET.");
    if (header("x-github-event") === "check_run") return readButton(header("x-github-delivery"), body);
    if (header("x-github-event") === "issue_comment") {
      const { action, repository, issue, comment } = commentEvent.safeParse(payloadOf(body)).data ?? {};
      if (action !== "created" || !repository || !issue?.pull_request || !comment) return null;
      const user = { id: comment.user.login, name: comment.user.login };
      return {
        kind: "comment",
        id: String(comment.id),
        path: repository.full_name,
        pr: issue.number,
        user,
        text: comment.body,
      };
    }
    if (header("x-github-event") !== "pull_request") return null;
    const { action, pull_request: pull } = pullEvent.parse(payloadOf(body));
    return action === "closed" || action === "reopened"
      ? { kind: "review", prUrl: pull.html_url, ...standingOf(pull) }
      : null;
  },
};

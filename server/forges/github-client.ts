// How GitHub is called: as the App where it is installed, else with the operator's token.
import { createAppAuth } from "@octokit/auth-app";
import { Octokit } from "@octokit/core";
import { paginateRest } from "@octokit/plugin-paginate-rest";
import { throttling } from "@octokit/plugin-throttling";
import { addMinutes } from "date-fns/addMinutes";
import { addSeconds } from "date-fns/addSeconds";
import { messageOf } from "@/lib/errors";
import { type App, type AppFlow, appsOf, type Context, ForgeError } from "./forge";

const REQUEST_TIMEOUT_MS = 20_000;
/** Of its hour. A runner that is handed one must have time to use it. */
const TOKEN_MINUTES = 30;

// No retry plugin: a repeated POST could write twice. Callers run again later and look before they create.
const GitHub = Octokit.plugin(paginateRest, throttling);
export type Api = InstanceType<typeof GitHub>;
export type Repository = { owner: string; repo: string };

interface Client {
  api: Api;
  token: string;
  isApp: boolean;
  renewAt: Date | null;
  /** GitHub asked for no requests before this time. */
  pausedUntil: Date;
}

function createClient({ env, clock }: Context, token: string, isApp = false): Client {
  const pause = (seconds: number): void => void (client.pausedUntil = addSeconds(clock.now(), seconds));
  const timed: typeof fetch = (url, init) => fetch(url, { ...init, signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS) });
  const api = new GitHub({
    auth: token || undefined,
    baseUrl: env.GITHUB_API_URL,
    userAgent: "regreen",
    request: { fetch: timed },
    throttle: { id: env.GITHUB_API_URL, onRateLimit: pause, onSecondaryRateLimit: pause },
  });
  const renewAt = isApp ? addMinutes(clock.now(), TOKEN_MINUTES) : null;
  const client: Client = { api, token, isApp, renewAt, pausedUntil: new Date(0) };
  api.hook.before("request", () => {
    if (clock.now() < client.pausedUntil)
      throw new Error(`GitHub's rate limit holds until ${client.pausedUntil.toISOString()}.`);
  });
  return client;
}

const statusOf = (error: unknown): number => (error as { status?: number }).status ?? 0;

/** A token for this one repository, or null if the App is not installed there. */
async function tokenOfApp(context: Context, app: App, repository: Repository): Promise<string | null> {
  const signed = await createAppAuth({ appId: app.id, privateKey: app.privateKey })({ type: "app" });
  const { api } = createClient(context, signed.token);
  try {
    const { data } = await api.request("GET /repos/{owner}/{repo}/installation", repository);
    const wish = { installation_id: data.id, repositories: [repository.repo] };
    return (await api.request("POST /app/installations/{installation_id}/access_tokens", wish)).data.token;
  } catch (error) {
    if (statusOf(error) === 404) return null;
    const isRefused = [401, 403].includes(statusOf(error));
    if (isRefused && context.env.GITHUB_TOKEN) return null;
    const advice = `GitHub refused the App ${app.name}. If it was deleted there, remove it in the server's settings.`;
    throw new ForgeError(messageOf(error), isRefused ? { advice } : {});
  }
}

const clients = new WeakMap<Context, Map<string, Client>>();

export async function clientFor(context: Context, repository: Repository, { renew = false } = {}): Promise<Client> {
  const { env, clock } = context;
  const known = clients.get(context) ?? new Map<string, Client>();
  clients.set(context, known);
  const app = appsOf(env).get("github");
  if (app) {
    const key = `${app.id} ${repository.owner}/${repository.repo}`;
    const last = known.get(key);
    if (last?.renewAt && !renew && clock.now() < last.renewAt) return last;
    const token = await tokenOfApp(context, app, repository);
    if (token) {
      const client = createClient(context, token, true);
      known.set(key, client);
      return client;
    }
    known.delete(key);
    const advice = `Install the App ${app.name} on this repository.`;
    if (!env.GITHUB_TOKEN) throw new ForgeError("The App cannot see the repository.", { advice });
  }
  const client = known.get("") ?? createClient(context, env.GITHUB_TOKEN ?? "");
  known.set("", client);
  return client;
}

function adviceOn(error: unknown, who: string): string | undefined {
  // GraphQL answers a refusal with a 200.
  if ((error as { errors?: { type?: string }[] }).errors?.some(({ type }) => type === "FORBIDDEN"))
    return `${who} needs write access to this repository's contents and pull requests.`;
  const advice: Record<number, string> = {
    401: `GitHub refused ${who}. Set a valid one.`,
    403: `${who} needs write access to this repository's pull requests.`,
    404: `${who} cannot see this repository. Check its access and the project's repository.`,
    422: "GitHub refused the pull request. Check that the target branch still exists.",
  };
  return advice[statusOf(error)];
}

export async function ask<Answer>(
  context: Context,
  repository: Repository,
  work: (api: Api, isApp: boolean) => Promise<Answer>,
  { renew = false } = {},
): Promise<Answer> {
  const client = await clientFor(context, repository, { renew });
  try {
    return await work(client.api, client.isApp);
  } catch (error) {
    if (client.isApp && !renew && statusOf(error) === 401) return ask(context, repository, work, { renew: true });
    // A rate limit is a 403 too, and passes by itself.
    const { pausedUntil } = client;
    const advice = adviceOn(error, client.isApp ? "The App" : "GITHUB_TOKEN");
    throw new ForgeError(messageOf(error), pausedUntil > context.clock.now() ? { pausedUntil } : { advice });
  }
}

/** GitHub calls it the manifest flow. */
export const appFlow: AppFlow = {
  begin({ GITHUB_API_URL }, { organization, state, homeUrl, webhookUrl, returnUrl, settingsUrl }) {
    const action = new URL(GITHUB_API_URL);
    if (action.pathname === "/") action.hostname = action.hostname.replace(/^api\./, "");
    action.pathname = `${organization && `/organizations/${organization}`}/settings/apps/new`;
    action.searchParams.set("state", state);
    const manifest = {
      name: `Regreen ${organization || new URL(homeUrl).hostname}`.slice(0, 34),
      ...{ url: homeUrl, redirect_url: returnUrl, setup_url: settingsUrl, hook_attributes: { url: webhookUrl } },
      public: false,
      default_permissions: { contents: "write", pull_requests: "write", checks: "write", issues: "read" },
      default_events: ["pull_request", "issue_comment", "check_run"],
    };
    return { action: action.href, fields: { manifest: JSON.stringify(manifest) } };
  },
  async finish(context, code) {
    const { data } = await createClient(context, "").api.request("POST /app-manifests/{code}/conversions", { code });
    const { id, name, html_url: url, pem: privateKey, webhook_secret: webhookSecret } = data;
    return { id: String(id), name, url, privateKey, webhookSecret: webhookSecret ?? "" };
  },
  installUrl: ({ url }) => `${url}/installations/new`,
};

// What GitLab and Gitea have in common: a draft is a title's prefix, and every write looks before it creates.
import { timingSafeEqual } from "node:crypto";
import { addSeconds } from "date-fns/addSeconds";
import { AppError, messageOf } from "@/lib/errors";
import { clip } from "@/lib/text";
import { hashSecret } from "@/server/platform";
import {
  type Context,
  type Fix,
  type Forge,
  ForgeError,
  type ForgeSettings,
  parseRemote,
  PROPOSAL_MARKER,
  type Pull,
  type PullRequests,
  type PullText,
  type Standing,
  type Status,
} from "./forge";

const MAX_TITLE = 240;
export const REQUEST_TIMEOUT_MS = 20_000;

export interface RemotePull extends Standing {
  pull: Pull;
  title: string;
  body: string;
  branch: string;
  isFork: boolean;
}

/** One repository's API. */
export interface Remote {
  pull(number: number): Promise<RemotePull>;
  /** The latest from this branch of the repository itself, in any state. */
  pullFrom(branch: string): Promise<RemotePull | undefined>;
  create(pull: { from: string; to: string; title: string; body: string }): Promise<RemotePull>;
  update(number: number, change: { title?: string; body?: string; close?: true }): Promise<unknown>;
  comments(number: number): Promise<{ id: number; body: string }[]>;
  writeComment(number: number, body: string, id?: number): Promise<unknown>;
  setStatus(status: Status): Promise<unknown>;
  mayWrite(user: string): Promise<boolean>;
  isProtected(branch: string): Promise<boolean>;
  requestReview(number: number, owners: string[]): Promise<unknown>;
}

interface Dialect extends Pick<Forge, "name" | "path" | "ownerRules" | "takesCommands"> {
  label: string;
  token: string;
  draftPrefix: string;
  markup: PullRequests["markup"];
  remote: Remote;
  /** The HTTP answer that an error of the client's stands for. */
  responseOf(error: unknown): Pick<Response, "status" | "headers"> | undefined;
}

export function restForge({ label, token, draftPrefix, markup, remote, responseOf, ...identity }: Dialect): Forge {
  const ADVICE: Record<number, string> = {
    401: `${label} refused ${token}. Set a valid one.`,
    403: `${token} needs write access to this repository.`,
    404: `${token} cannot see this repository, or the target branch is gone.`,
  };
  async function ask<Answer>({ clock }: Context, work: () => Promise<Answer>): Promise<Answer> {
    return work().catch((error: unknown) => {
      const { status = 0, headers } = responseOf(error) ?? {};
      // Gitea's client throws the response itself, with its body in `error`.
      const said = (error as { error?: { message?: string } }).error?.message ?? "";
      const message = error instanceof Error ? messageOf(error) : `${label} answered ${status}. ${said}`.trim();
      if (status !== 429) throw new ForgeError(message, { advice: ADVICE[status] });
      throw new ForgeError(message, {
        pausedUntil: addSeconds(clock.now(), Number(headers?.get("retry-after")) || 60),
      });
    });
  }

  async function find({
    prNumber,
    prUrl,
    fixBranch,
  }: Pick<Fix, "fixBranch" | "prNumber" | "prUrl">): Promise<RemotePull | undefined> {
    if (prNumber === null) return fixBranch ? remote.pullFrom(fixBranch) : undefined;
    const found = await remote.pull(prNumber);
    // Another agent server's pull request may lie in another repository.
    return fixBranch || prUrl?.toLowerCase().startsWith(found.pull.url.toLowerCase()) ? found : undefined;
  }

  async function open(fix: Fix & { fixBranch: string }, { proposal, ...text }: PullText): Promise<Pull> {
    const title = clip((proposal ? draftPrefix : "") + text.title, MAX_TITLE);
    const body = proposal ? `${text.body}\n\n${PROPOSAL_MARKER}` : text.body;
    const found =
      (await find(fix)) ??
      (await remote.create({ from: fix.fixBranch, to: fix.branch, title, body }).catch(async (error: unknown) => {
        const raced = responseOf(error)?.status === 409 && (await find(fix));
        if (!raced) throw error;
        return raced;
      }));
    if (found.review === "open" && found.body !== body)
      await remote.update(found.pull.number, {
        body,
        ...((proposal || found.body.includes(PROPOSAL_MARKER)) && { title }),
      });
    return found.pull;
  }

  return {
    ...identity,
    follow: (context, fix) => ask(context, async () => (await find(fix)) ?? null),
    pulls: {
      markup,
      open: (context, fix, text) => ask(context, () => open(fix, text)),
      close: (context, fix) =>
        ask(context, async () => {
          const found = await find(fix);
          if (found?.review === "open") await remote.update(found.pull.number, { close: true });
          return found && found.review !== "merged" ? found.pull : null;
        }),
      comment: (context, pr, key, text) =>
        ask(context, async () => {
          const marker = `<!-- regreen:${key} -->`;
          const own = (await remote.comments(pr)).find(({ body }) => body.startsWith(marker));
          if (own?.body !== `${marker}\n${text}`) await remote.writeComment(pr, `${marker}\n${text}`, own?.id);
        }),
      setStatus: (context, status) => ask(context, async () => void (await remote.setStatus(status))),
      mayWrite: (context, user) => ask(context, () => remote.mayWrite(user)),
      sourceOf: (context, pr) => ask(context, () => remote.pull(pr)),
      isProtected: (context, branch) => ask(context, () => remote.isProtected(branch)),
      requestReview: (context, pr, owners) => ask(context, async () => void (await remote.requestReview(pr, owners))),
      check: (context) =>
        ask(context, () => remote.pullFrom("regreen-check")).then(
          () => ({
            status: "ok",
            message: `${token} can read the pull requests of ${identity.path}. Writing was not tried.`,
          }),
          (error: unknown) => ({
            status: "failed",
            message: `${token} cannot read the pull requests of ${identity.path}: ${messageOf(error)}`,
          }),
        ),
    },
  };
}

/** A repository's path on the forge at `url`, which may itself lie below a path. A chosen forge may be reached by another name. */
export function pathOn(url: string, { repository, forge = "auto" }: ForgeSettings): string | null {
  const { host, path = "" } = parseRemote(repository) ?? {};
  const home = new URL(url);
  const isThere =
    /^https?:/i.test(repository) && URL.canParse(repository)
      ? new URL(repository).host === home.host
      : host === home.hostname;
  const inside = `/${path}`.startsWith(`${home.pathname}/`) ? path.slice(home.pathname.length) : path;
  return (isThere || forge !== "auto") && /^[\w.-]+(\/[\w.-]+)+$/.test(inside) ? inside : null;
}

export function requireSecret(
  name: string,
  secret: string | undefined,
  matches: (secret: string) => [string, string | undefined],
): void {
  if (!secret) throw new AppError("forbidden", `Set ${name} to receive webhooks.`);
  const [expected, given = ""] = matches(secret);
  if (!timingSafeEqual(Buffer.from(hashSecret(expected)), Buffer.from(hashSecret(given))))
    throw new AppError("unauthorized", `The webhook does not match ${name}.`);
}

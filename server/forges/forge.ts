// What Regreen needs of the place where a project's repository lies.
import type { ProjectSettings } from "@/lib/contracts/project-settings";
import type { SignedCommit } from "@/lib/contracts/runner";
import { AppError } from "@/lib/errors";
import type { ForgeToken } from "@/lib/forges";
import type { Attempt, Deps, Env, Report, ReviewState } from "@/server/platform";
import type { OwnerRules } from "./code-owners";
import type { Markup } from "./markdown";

/** One object for the life of a process, so a forge may keep its client by it. */
export type Context = Pick<Deps, "env" | "clock" | "stopping">;
export type ForgeSettings = Pick<ProjectSettings, "repository"> & Partial<ProjectSettings>;
export type Fix = Pick<Attempt, "branch" | "fixBranch" | "fixCommit" | "patch" | "prNumber" | "prUrl">;

export interface Pull {
  number: number;
  url: string;
  /** How a comment points to it, such as `#12`. */
  reference: string;
}

export interface PullText {
  title: string;
  body: string;
  /** A proposal is opened as a draft, and made ready by the first text that is none. */
  proposal: boolean;
}

export interface Standing {
  review: ReviewState;
  mergedAt?: Date;
  /** The name of the account that merged it. */
  mergedBy?: string;
  pull?: Pull;
}

/** One project's repository on a forge. */
export interface Forge {
  /** Its kind's, and the repository's there. */
  name: string;
  path: string;
  ownerRules: OwnerRules;
  /** Its webhook has a secret, so comments can arrive. */
  takesCommands: boolean;
  /** Null where there are none, so that a fix stays a branch. */
  pulls: PullRequests | null;
  /** A short-lived credential for git, where an App stands in for the operator's token. */
  gitToken?(context: Context): Promise<ForgeToken | null>;
  /** Where a fix's review stands, or null if the forge knows nothing of it. `run` has just tested its target branch. */
  follow(context: Context, fix: Fix, run?: Pick<Report, "commit" | "startedAt">): Promise<Standing | null>;
}

/** A call may be repeated after its answer was lost, so each looks before it creates. It fails with a `ForgeError`. */
export interface PullRequests {
  markup: Markup;
  /** Opens the fix's pull request, or adopts the one that it has and brings its body up to date. */
  open(context: Context, fix: Fix & { fixBranch: string }, text: PullText): Promise<Pull>;
  /** Closes the fix's pull request if it is open, and gives it. Null if it has none, or that was merged. */
  close(context: Context, fix: Pick<Fix, "fixBranch" | "prNumber" | "prUrl">): Promise<Pull | null>;
  /** Keeps one comment per `key` on a pull request. */
  comment(context: Context, pr: number, key: string, text: string): Promise<void>;
  setStatus(context: Context, status: Status): Promise<void>;
  /** Takes a commenter's `id`. */
  mayWrite(context: Context, user: string): Promise<boolean>;
  sourceOf(context: Context, pr: number): Promise<{ branch: string; isFork: boolean }>;
  isProtected(context: Context, branch: string): Promise<boolean>;
  /** Of users and `group/team`s, named without their @. */
  requestReview(context: Context, pr: number, owners: string[]): Promise<void>;
  /** Its statuses can mark lines of code, and have a button. */
  isRich?: boolean;
  /** What the repository's rules would make of a push of this new branch, if they have anything against it. */
  checkBranch?(context: Context, branch: string): Promise<{ status: "warning" | "failed"; message: string } | null>;
  /** Has the forge make a commit and sign it. Gives its id. */
  commit?(context: Context, commit: SignedCommit): Promise<string>;
  /** Tries the credential without writing, and says what it found. */
  check(context: Context): Promise<{ status: "ok" | "failed"; message: string }>;
}

export interface Status {
  commit: string;
  name: string;
  passes: boolean;
  description: string;
  url: string;
  /** These two are for a forge that `isRich`. Pressing the button counts as writing that command on `pr`. */
  marks?: { path: string; line: number; title: string; message: string; isOwn: boolean }[];
  button?: { command: "fix" | "apply"; pr: number };
}

/** An account of Regreen's own on a forge. */
export interface App {
  id: string;
  name: string;
  /** Its page. */
  url: string;
  privateKey: string;
  webhookSecret: string;
}

/** The Apps of a process, by their forge's name. They are stored, and whoever stores them keeps this up to date. */
export const appsOf = (env: Env): Map<string, App> => apps.get(env) ?? new Map();
export const useApps = (env: Env, known: Map<string, App>): void => void apps.set(env, known);
const apps = new WeakMap<Env, Map<string, App>>();

/** How an admin's browser creates an App. */
export interface AppFlow {
  /** The form to post. The forge then sends the browser to `returnUrl`, with a `code` and this `state`. */
  begin(
    env: Env,
    wish: Record<"organization" | "state" | "homeUrl" | "webhookUrl" | "returnUrl" | "settingsUrl", string>,
  ): { action: string; fields: Record<string, string> };
  finish(context: Context, code: string): Promise<App>;
  installUrl(app: Pick<App, "url">): string;
}

/** A new comment on a pull request. */
export interface Comment {
  id: string;
  /** The repository's. */
  path: string;
  pr: number;
  user: { id: string; name: string };
  text: string;
}

export type News = ({ kind: "review"; prUrl: string } & Standing) | ({ kind: "comment" } & Comment);

export interface Delivery {
  header: (name: string) => string | undefined;
  body: string;
}

/** An entry of the registry. */
export interface ForgeKind {
  /** Its webhook's address is `/api/v1/NAME/webhook`. */
  name: string;
  /** The project's repository on this forge or, as a clause, why it has none there. */
  locate(env: Env, settings: ForgeSettings): Forge | string;
  app?: AppFlow;
  /** Refuses a delivery that is not the forge's own. Null for one that is no comment, and neither ends nor reopens a review. */
  readWebhook?(env: Env, delivery: Delivery): Promise<News | null> | News | null;
}

export class ForgeError extends Error {
  override readonly name = "ForgeError";
  /** What a person must do. Until then another try is of no use. */
  readonly advice?: string;
  /** The forge asked for no requests before this time. */
  readonly pausedUntil?: Date;

  constructor(message: string, details: { advice?: string; pausedUntil?: Date } = {}) {
    super(message);
    this.advice = details.advice;
    this.pausedUntil = details.pausedUntil;
  }
}

const WITH_SCHEME = /^[a-z+]+:\/\/(?:[^@/]+@)?([^:/]+)(?::\d+)?\/(.+)$/i;
const LIKE_SCP = /^(?:[^@/]+@)?([^:/]+)[:/]\/?(.+)$/;

/** Splits https://host/path.git, ssh://git@host/path and git@host:path. The path may have any depth. */
export function parseRemote(remote: string): { host: string; path: string } | null {
  const [, host, path] = (remote.includes("://") ? WITH_SCHEME : LIKE_SCP).exec(remote) ?? [];
  return host && path ? { host: host.toLowerCase(), path: path.replace(/(?:\.git)?\/?$/i, "") } : null;
}

/** The number in the address of a pull or merge request, also on a forge that Regreen cannot ask. */
export function pullNumberOf(url: string): number | null {
  const number = /\/(?:pulls?|merge_requests|pull-requests)\/(\d{1,9})\b/.exec(url)?.[1];
  return number ? Number(number) : null;
}

export function payloadOf(body: string): unknown {
  try {
    // A webhook's content type is JSON or, by GitHub's default, a form with one field.
    return JSON.parse(new URLSearchParams(body.startsWith("payload=") ? body : "").get("payload") ?? body);
  } catch {
    throw new AppError("bad_request", "The webhook's body is not JSON.");
  }
}

/** Ends a proposal's body. Without it, a draft and a title are a person's doing and are left alone. */
export const PROPOSAL_MARKER = "<!-- regreen:proposal -->";

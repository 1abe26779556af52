import { addSeconds } from "date-fns/addSeconds";
import type { ProjectSettings } from "@/lib/contracts/project-settings";

/** Whatever the backoff or the agent server says, a notification is tried again within a day. */
const MAX_DELAY_SECONDS = 86_400;

export interface RetryFacts {
  settings: Pick<ProjectSettings, "retryBaseSeconds" | "retryMaxAttempts" | "retryBackoff">;
  /** The failed one included. */
  sends: number;
  retryable: boolean;
  retryAfter: string | null;
}

export type RetryDecision = { kind: "retry"; at: Date } | { kind: "give-up" };

/** Retry-After is a number of seconds or an HTTP date. Anything else asks for no wait. */
function secondsAsked(header: string | null, now: Date): number {
  if (!header) return 0;
  if (/^\d+(\.\d+)?$/.test(header)) return Number(header);
  // One of HTTP's three date forms names no zone, and all three mean GMT.
  const date = /^[a-z]{3}/i.test(header) ? Date.parse(header.endsWith("GMT") ? header : `${header} GMT`) : NaN;
  return Number.isNaN(date) ? 0 : (date - now.getTime()) / 1000;
}

export function decideRetry({ settings, sends, retryable, retryAfter }: RetryFacts, now: Date): RetryDecision {
  if (!retryable || sends >= settings.retryMaxAttempts) return { kind: "give-up" };
  const backoff = settings.retryBaseSeconds * (settings.retryBackoff === "linear" ? sends : 2 ** (sends - 1));
  const delay = Math.min(Math.max(backoff, secondsAsked(retryAfter, now)), MAX_DELAY_SECONDS);
  return { kind: "retry", at: addSeconds(now, delay) };
}

import { addHours } from "date-fns/addHours";
import type { ProjectSettings } from "@/lib/contracts/project-settings";
import type { Hold, Notification } from "@/server/platform";
import { decideCooldown, holdReasons } from "./admission";

/** Sends go one by one, so that they arrive in order. One that takes longer than this no longer holds up the next. */
export const HEAD_START_MS = 1000;
const MAX_IN_FLIGHT = 8;

type Lane = Pick<Notification, "projectId" | "workflow" | "branch">;

/** Names what a cooldown applies to. */
export const laneOf = ({ projectId, workflow, branch }: Lane): string => JSON.stringify([projectId, workflow, branch]);

export type Waiting = Lane &
  Pick<
    Notification,
    "id" | "reportId" | "hold" | "reason" | "severity" | "urgent" | "sends" | "lastError" | "createdAt" | "retryAt"
  >;

export interface QueueFacts {
  waiting: Waiting[];
  inFlight: (Lane & Pick<Notification, "sentAt">)[];
  /** Within the last hour, oldest first. */
  acceptedAt: Date[];
  lastAcceptedByLane: Map<string, Date>;
  projects: Map<string, { settings: ProjectSettings; fixesInReview: number }>;
  globalLimit: number;
  /** Null unless the agent server is degraded. */
  nextProbeAt: Date | null;
}

interface Wait {
  hold: Hold | null;
  reason: string;
  /** When this hold is expected to end. Null if that depends on a person or on the agent server. */
  until: Date | null;
}

export interface QueuePlan {
  /** In the order of release. */
  places: (Wait & { notification: Waiting })[];
  /** The one to send now. */
  next: Waiting | null;
}

/** It was told "notify", or has been released, and keeps that place even if a more severe one is queued after it. */
const hasPlace = ({ hold, sends }: Waiting): boolean => hold === null && sends === 0;

const bySeverity = (a: Waiting, b: Waiting): number =>
  Number(b.urgent) - Number(a.urgent) ||
  Number(hasPlace(b)) - Number(hasPlace(a)) ||
  a.severity - b.severity ||
  a.createdAt.getTime() - b.createdAt.getTime() ||
  a.id.localeCompare(b.id);
const byFewestSends = (a: Waiting, b: Waiting): number => a.sends - b.sends || bySeverity(a, b);

/** Says why each waiting notification waits, and which one goes now. */
export function planQueue(facts: QueueFacts, now: Date): QueuePlan {
  const { globalLimit, nextProbeAt, inFlight } = facts;
  // Those in flight, and those that this plan releases, count as if they were accepted now.
  const lastSent = new Map([...facts.lastAcceptedByLane, ...inFlight.map((sent) => [laneOf(sent), now] as const)]);
  const sendTimes = [...facts.acceptedAt, ...inFlight.map(() => now)];
  let probeDue = nextProbeAt !== null && nextProbeAt <= now;

  function limitOn(waiting: Waiting, settings: ProjectSettings, fixesInReview: number): Wait | null {
    const cooldown = decideCooldown(settings, lastSent.get(laneOf(waiting)) ?? null, now);
    if (cooldown.kind !== "clear") return { hold: "cooldown", reason: holdReasons.cooldown, until: cooldown.until };
    if (waiting.sends === 0 && fixesInReview >= settings.maxFixesInReview) {
      return { hold: "review_cap", reason: holdReasons.reviewCap(fixesInReview), until: null };
    }
    const holderOfItsPlace = sendTimes[sendTimes.length - globalLimit];
    if (!holderOfItsPlace) return null;
    const until = addHours(holderOfItsPlace, 1);
    sendTimes.push(until);
    return { hold: "global_limit", reason: holdReasons.globalLimit(globalLimit), until };
  }

  function waitOf(waiting: Waiting): Wait {
    const project = facts.projects.get(waiting.projectId);
    if (!project?.settings.enabled) return { hold: "disabled", reason: holdReasons.disabled, until: null };
    if (waiting.retryAt && waiting.retryAt > now) {
      const reason = holdReasons.retry(waiting.lastError, waiting.sends, project.settings.retryMaxAttempts);
      return { hold: "retry", reason, until: waiting.retryAt };
    }
    const limit = waiting.urgent ? null : limitOn(waiting, project.settings, project.fixesInReview);
    if (limit) return limit;
    if (nextProbeAt && !probeDue) return { hold: "degraded", reason: holdReasons.degraded, until: null };
    probeDue = false;
    lastSent.set(laneOf(waiting), now);
    sendTimes.push(now);
    return { hold: null, reason: holdReasons.ready, until: null };
  }

  const ordered = [...facts.waiting].sort(nextProbeAt ? byFewestSends : bySeverity);
  const places = ordered.map((notification) => ({ notification, ...waitOf(notification) }));
  const busy =
    inFlight.length >= MAX_IN_FLIGHT ||
    inFlight.some(({ sentAt }) => sentAt && Math.abs(now.getTime() - sentAt.getTime()) < HEAD_START_MS);
  return { places, next: (!busy && places.find(({ hold }) => hold === null)?.notification) || null };
}

import { addSeconds } from "date-fns/addSeconds";
import type { ProjectSettings } from "@/lib/contracts/project-settings";
import { formatDuration, plural } from "@/lib/format";

/** These are stored while a notification waits, so they name nothing that changes with time. */
export const holdReasons = {
  ready: "Next in line to be sent.",
  disabled: "Held while Claude integration is switched off for this project.",
  cooldown: "Queued until the cooldown of this workflow and branch ends.",
  degraded: "Queued while the agent server is degraded. It is sent as a probe, or once the server answers again.",
  reviewCap: (fixes: number): string =>
    `Queued at the review cap, with ${plural(fixes, "fix", "fixes")} awaiting review. Merging or closing fixes releases it.`,
  globalLimit: (limit: number): string =>
    `Queued at the global limit of ${plural(limit, "notification")} an hour. The most severe are released first.`,
  retry: (error: string | null, sends: number, maxSends: number): string =>
    `Send ${sends} of ${maxSends} failed and will be retried. ${error ?? ""}`.trim(),
};

export type CooldownDecision = { kind: "clear" } | { kind: "skip" | "queue"; until: Date; reason: string };

/** `lastSentAt` is the latest accepted send for the same project, workflow and branch, or now for one in flight. */
export function decideCooldown(
  { cooldownSeconds, queueDuringCooldown }: Pick<ProjectSettings, "cooldownSeconds" | "queueDuringCooldown">,
  lastSentAt: Date | null,
  now: Date,
): CooldownDecision {
  if (!lastSentAt || cooldownSeconds === 0) return { kind: "clear" };
  const until = addSeconds(lastSentAt, cooldownSeconds);
  if (until <= now) return { kind: "clear" };
  const remaining = formatDuration(Math.ceil((until.getTime() - now.getTime()) / 1000) * 1000);
  const fact = `This workflow and branch are in their cooldown, with ${remaining} remaining.`;
  return queueDuringCooldown
    ? { kind: "queue", until, reason: `${fact} The notification is queued until it ends.` }
    : { kind: "skip", until, reason: fact };
}

export interface AdmissionFacts {
  settings: Pick<ProjectSettings, "cooldownSeconds" | "queueDuringCooldown" | "maxFixesInReview">;
  lastSentAt: Date | null;
  fixesInReview: number;
  globalLimit: number;
  /** Accepted within the hour, in flight, or already in line for a place. */
  placesTaken: number;
  degraded: boolean;
}

export type Admission =
  | { action: "notify"; code: "notified" }
  | { action: "skip"; code: "cooldown"; reason: string }
  | { action: "queue"; code: "cooldown" | "review_cap" | "global_limit" | "degraded"; reason: string };

/** What becomes of a new automatic notification. */
export function decideAdmission(facts: AdmissionFacts, now: Date): Admission {
  const cooldown = decideCooldown(facts.settings, facts.lastSentAt, now);
  if (cooldown.kind !== "clear") return { action: cooldown.kind, code: "cooldown", reason: cooldown.reason };
  if (facts.fixesInReview >= facts.settings.maxFixesInReview) {
    return { action: "queue", code: "review_cap", reason: holdReasons.reviewCap(facts.fixesInReview) };
  }
  if (facts.placesTaken >= facts.globalLimit) {
    return { action: "queue", code: "global_limit", reason: holdReasons.globalLimit(facts.globalLimit) };
  }
  if (facts.degraded) return { action: "queue", code: "degraded", reason: holdReasons.degraded };
  return { action: "notify", code: "notified" };
}

import { CircleCheck, CircleOff, Gauge, GitPullRequest, Pause, RotateCw, Send, ServerCrash, Timer } from "lucide-react";
import { look, type StatusLook } from "@/components/ui";
import type { RouterOutputs } from "@/lib/trpc/client";

export type Health = RouterOutputs["health"]["get"];
export type Queued = RouterOutputs["notifier"]["queue"]["items"][number];

export const HEALTH: Record<Health["status"], StatusLook> = {
  healthy: look("Healthy", "success", CircleCheck, "Notifications are sent as they come."),
  degraded: look("Degraded", "danger", ServerCrash, "Several sends in a row failed. Only probes are sent."),
};

export const HOLDS: Record<NonNullable<Queued["hold"]> | "ready", StatusLook> = {
  ready: look("Next", "info", Send, "Nothing holds it."),
  disabled: look("Switched off", "neutral", Pause, "Claude integration is off for its project."),
  retry: look("Retry", "warning", RotateCw, "A send failed, and it waits for the next."),
  cooldown: look("Cooldown", "neutral", Timer, "Its workflow and branch notified a short while ago."),
  review_cap: look("Review cap", "neutral", GitPullRequest, "Its project has too many fixes awaiting review."),
  global_limit: look("Global limit", "neutral", Gauge, "The hour's notifications are used up."),
  degraded: look("Degraded", "danger", ServerCrash, "The agent server is not answering."),
};

export const RUNNERS = {
  online: look("Online", "success", CircleCheck, "It has called in recently."),
  offline: look("Offline", "neutral", CircleOff, "It has stopped calling in."),
};

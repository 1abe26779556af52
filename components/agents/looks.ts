import { CircleDashed, CircleDot, CircleMinus, Ellipsis } from "lucide-react";
import { look, type StatusLook } from "@/components/ui";
import type { RouterOutputs } from "@/lib/trpc/client";

export type TerminalView = RouterOutputs["terminals"]["get"];

export const TERMINAL_STATUSES: Record<TerminalView["status"], StatusLook> = {
  waiting: look("Waiting", "neutral", CircleDashed, "Waiting for a runner to take it."),
  starting: look("Starting", "info", Ellipsis, "The runner is preparing the clone and starting Claude."),
  running: look("Running", "success", CircleDot, "Claude is running in tmux."),
  closing: look("Closing", "neutral", Ellipsis, "The runner is ending its processes."),
  ended: look("Ended", "neutral", CircleMinus, "Claude is no longer running."),
};

import {
  ArrowDownUp,
  CircleX,
  Compass,
  type LucideIcon,
  MousePointerClick,
  Paintbrush,
  SquareCode,
  SquareTerminal,
} from "lucide-react";
import type { TimelineEvent } from "@/lib/contracts/evidence";
import { formatNumber } from "@/lib/format";

export const LANES = ["Steps", "Requests", "DOM", "Logs"] as const;
export type Lane = (typeof LANES)[number];

export const EVENT_LOOKS: Record<TimelineEvent["type"], { lane: Lane; icon: LucideIcon; colour: string }> = {
  action: { lane: "Steps", icon: MousePointerClick, colour: "text-foreground" },
  navigation: { lane: "Requests", icon: Compass, colour: "text-chart-2" },
  network: { lane: "Requests", icon: ArrowDownUp, colour: "text-chart-2" },
  dom: { lane: "DOM", icon: SquareCode, colour: "text-chart-3" },
  paint: { lane: "DOM", icon: Paintbrush, colour: "text-chart-3" },
  console: { lane: "Logs", icon: SquareTerminal, colour: "text-muted" },
  error: { lane: "Logs", icon: CircleX, colour: "text-danger" },
};

export function isTrouble(event: TimelineEvent): boolean {
  if (event.type === "network") return event.phase === "failed" || (event.status ?? 0) >= 400;
  if (event.type === "action") return event.phase === "failed";
  return event.type === "error" || (event.type === "console" && event.level === "error");
}

/** The stretch of the time axis that an event covers: a step as it ran, a request until it was answered. */
export function spanOf(event: TimelineEvent): [start: number, end: number] {
  const { timestamp } = event;
  if (event.type === "action") return [timestamp, timestamp + (event.duration ?? 0)];
  if (event.type === "network") return [timestamp - (event.duration ?? 0), timestamp];
  return [event.type === "dom" ? (event.notBefore ?? timestamp) : timestamp, timestamp];
}

export function formatTime(milliseconds: number): string {
  return `${formatNumber(Math.round(milliseconds))} ms`;
}

"use client";

import type { ReactNode } from "react";
import { formatDateTime, formatDuration, formatRelative } from "@/lib/format";
import { cn } from "./cn";
import { Tooltip } from "./tooltip";
import { useNow } from "./use-now";

type Moment = Date | string | number;

/** Relative, and exact on hover or focus. */
export function Time({ value, className }: { value: Moment; className?: string }): ReactNode {
  const now = useNow(10_000);
  const moment = new Date(value);
  return (
    <Tooltip content={<ExactTime moment={moment} />}>
      <time
        dateTime={moment.toISOString()}
        tabIndex={0}
        className={cn("relative rounded-xs whitespace-nowrap", className)}
      >
        {now === null ? moment.toISOString().slice(0, 10) : formatRelative(moment, now)}
      </time>
    </Tooltip>
  );
}

function ExactTime({ moment }: { moment: Date }): ReactNode {
  const lines = new Set([formatDateTime(moment), formatDateTime(moment, "UTC")]);
  return [...lines].map((line) => <div key={line}>{line}</div>);
}

/** The time from `from` to `to`. Either left out is now, so it ticks up from a start or down to a deadline. */
export function Elapsed({ from, to }: { from?: Moment | null; to?: Moment | null }): ReactNode {
  return from != null && to != null ? <Span from={from} to={to} /> : <TickingSpan from={from} to={to} />;
}

function TickingSpan({ from, to }: { from?: Moment | null; to?: Moment | null }): ReactNode {
  const now = useNow(1000);
  return now === null ? <span>…</span> : <Span from={from ?? now} to={to ?? now} />;
}

function Span({ from, to }: { from: Moment; to: Moment }): ReactNode {
  const seconds = Math.floor((new Date(to).getTime() - new Date(from).getTime()) / 1000);
  return <span className="whitespace-nowrap">{seconds < 1 ? "0 s" : formatDuration(seconds * 1000)}</span>;
}

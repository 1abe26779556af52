"use client";

import { CircleX } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button, Checkbox, cn } from "@/components/ui";
import type { TimelineEvent } from "@/lib/contracts/evidence";
import { describeEvent } from "@/lib/describe-event";
import { formatNumber, plural } from "@/lib/format";
import { EventDetails } from "./event-details";
import { EVENT_LOOKS, formatTime, isTrouble, type Lane, LANES, spanOf } from "./event-looks";
import type { Recorded } from "./types";

const PAGE = 200;
const COLUMNS =
  "grid grid-cols-[4.5rem_minmax(0,1fr)] items-center gap-x-3 px-3 sm:grid-cols-[4.5rem_minmax(0,1fr)_28%]";

type Axis = { from: number; to: number };

function Bar({ event, axis, colour }: { event: TimelineEvent; axis: Axis; colour: string }): ReactNode {
  const [start, end] = spanOf(event);
  const percent = (milliseconds: number): string => `${(100 * milliseconds) / (axis.to - axis.from || 1)}%`;
  const isEstimate = event.type === "dom" && event.notBefore !== undefined;
  return (
    <span aria-hidden className="relative mr-1 h-full border-l max-sm:hidden">
      <span
        className={cn(
          "absolute top-1/2 h-2 min-w-1 -translate-y-1/2 rounded-xs bg-current",
          colour,
          isEstimate && "opacity-40",
        )}
        style={{ left: percent(start - axis.from), width: percent(end - start) }}
      />
    </span>
  );
}

type RowProps = { event: TimelineEvent; axis: Axis; origin: string; children: ReactNode };

function Row({ event, axis, origin, children }: RowProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const trouble = isTrouble(event);
  const { icon: Icon, colour } = trouble ? { icon: CircleX, colour: "text-danger" } : EVENT_LOOKS[event.type];
  const line = origin ? describeEvent(event).replace(`${origin}/`, "/") : describeEvent(event);
  return (
    <li className="border-t">
      <button
        type="button"
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
        className={cn(COLUMNS, "h-7.5 w-full text-left -outline-offset-2 hover:bg-subtle", trouble && "bg-danger-soft")}
      >
        <span className="text-right text-xs whitespace-nowrap text-muted">{formatTime(event.timestamp)}</span>
        <span className="flex min-w-0 items-center gap-2">
          <Icon className={cn("size-3.5 shrink-0", colour)} />
          {event.frame && <span className="max-w-24 shrink-0 truncate text-xs text-muted">{event.frame}</span>}
          <span className="truncate font-mono text-xs">{line}</span>
        </span>
        <Bar event={event} axis={axis} colour={colour} />
      </button>
      {isOpen && <div className="flex flex-col gap-3 border-t p-3">{children}</div>}
    </li>
  );
}

/** Steps, requests, DOM changes and logs on one time axis. A long one opens at its end, where the test failed. */
export function Timeline({ failureId, evidence }: { failureId: string; evidence: Recorded }): ReactNode {
  const [hidden, setHidden] = useState<Lane[]>([]);
  const [limit, setLimit] = useState(PAGE);
  const all = evidence.timeline.map((event, index) => ({ event, index, lane: EVENT_LOOKS[event.type].lane }));
  const matching = all.filter(({ lane }) => !hidden.includes(lane));
  const shown = matching.slice(-limit);
  const times = shown.flatMap(({ event }) => spanOf(event));
  const axis = times.length > 0 ? { from: Math.min(...times), to: Math.max(...times) } : { from: 0, to: 0 };
  const firstUrl = evidence.timeline.find((event) => event.type === "navigation")?.url ?? "";
  const origin = /^https?:\/\/[^/]+/.exec(firstUrl)?.[0] ?? "";
  const { timeline: dropped } = evidence.dropped;
  const notes = dropped > 0 ? [`${plural(dropped, "older event")} did not fit.`, ...evidence.notes] : evidence.notes;

  return (
    <>
      <div role="group" aria-label="Events to show" className="flex flex-wrap gap-x-4 gap-y-1">
        {LANES.map((lane) => (
          <label key={lane} className="flex h-6 items-center gap-1.5">
            <Checkbox
              checked={!hidden.includes(lane)}
              onChange={({ target }) =>
                setHidden(target.checked ? hidden.filter((each) => each !== lane) : [...hidden, lane])
              }
            />
            {lane}
            <span className="text-xs text-muted">{formatNumber(all.filter((each) => each.lane === lane).length)}</span>
          </label>
        ))}
      </div>
      <div className="overflow-clip rounded-md border">
        <div className={cn(COLUMNS, "h-7.5 bg-subtle text-xs font-medium text-muted")}>
          <span className="text-right">Time</span>
          <span>Event</span>
          <span className="flex justify-between max-sm:hidden">
            <span>{formatTime(axis.from)}</span>
            <span>{formatTime(axis.to)}</span>
          </span>
        </div>
        {matching.length > limit && (
          <div className="flex justify-center border-t p-2">
            <Button size="sm" onClick={() => setLimit(limit + 5 * PAGE)}>
              Show earlier events ({formatNumber(matching.length - limit)})
            </Button>
          </div>
        )}
        {shown.length === 0 && <p className="border-t p-3 text-muted">No events of the chosen kinds.</p>}
        <ol aria-label="Timeline">
          {shown.map(({ event, index }) => (
            <Row key={index} event={event} axis={axis} origin={origin}>
              <EventDetails failureId={failureId} event={event} requestIds={evidence.requestIds} />
            </Row>
          ))}
        </ol>
      </div>
      {notes.map((note) => (
        <p key={note} className="text-xs text-muted">
          {note}
        </p>
      ))}
    </>
  );
}

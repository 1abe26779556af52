"use client";

import { ArrowDown } from "lucide-react";
import { type ReactNode, useLayoutEffect, useMemo, useRef, useState } from "react";
import { Button, cn } from "@/components/ui";
import { pairTurns } from "./pair-turns";
import { TurnView } from "./turn-view";
import type { ChatTurn, SessionState } from "./use-session";

const NEAR_END_PX = 48;

type TranscriptProps = { session: SessionState; turns: ChatTurn[]; className?: string };

/** Follows the newest turn until the reader scrolls up. */
export function Transcript({ session, turns, className }: TranscriptProps): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  const [following, setFollowing] = useState(true);
  const entries = useMemo(() => pairTurns(turns), [turns]);
  const commands = new Map(session.commands.map((command) => [command.turnId, command]));
  useLayoutEffect(() => {
    if (following) box.current?.scrollTo({ top: box.current.scrollHeight });
  }, [following, turns]);
  return (
    <div className="relative">
      <div
        ref={box}
        role="log"
        aria-label="Transcript"
        tabIndex={0}
        className={cn("relative flex min-h-24 flex-col overflow-y-auto p-3 -outline-offset-2", className)}
        onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) =>
          setFollowing(scrollHeight - scrollTop - clientHeight < NEAR_END_PX)
        }
      >
        {entries.length === 0 && (
          <p className="m-auto text-muted">
            {session.state === "ended" ? "Nothing was said in this session." : "Turns appear here as they happen."}
          </p>
        )}
        {entries.map(({ turn, result }) => (
          <TurnView
            key={turn.id}
            turn={turn}
            result={result}
            running={session.state === "running"}
            status={commands.get(turn.id)?.status}
            error={commands.get(turn.id)?.error}
          />
        ))}
      </div>
      {!following && (
        <Button size="sm" className="absolute bottom-2 left-1/2 -translate-x-1/2" onClick={() => setFollowing(true)}>
          <ArrowDown /> Latest
        </Button>
      )}
    </div>
  );
}

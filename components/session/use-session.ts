"use client";

import { useEffect, useState } from "react";
import { type RouterOutputs, useTRPCClient } from "@/lib/trpc/client";

export type SessionState = RouterOutputs["sessions"]["get"];
export type ChatTurn = RouterOutputs["sessions"]["turns"][number];

const RECONNECT_MS = 1000;

export interface LiveSession {
  /** Null until the first answer. */
  session: SessionState | null;
  turns: ChatTurn[];
  /** Why the page has fallen behind, while it has. */
  problem: string | null;
}

/** Follows a session from its first turn, and picks up after the last one seen whenever the stream ends. */
export function useSession(sessionId: string): LiveSession {
  const client = useTRPCClient();
  const [live, setLive] = useState<LiveSession>({ session: null, turns: [], problem: null });

  useEffect(() => {
    let lastEventId = 0;
    let stream: { unsubscribe: () => void } | undefined;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const report = (problem: string): void => setLive((before) => ({ ...before, problem }));

    function close(): void {
      stream?.unsubscribe();
      clearTimeout(timer);
    }
    function open(): void {
      close();
      // A browser has six connections to a server over HTTP/1.1, which tabs in the background would use up.
      if (document.hidden) return;
      stream = client.sessions.watch.subscribe(
        { sessionId, lastEventId },
        {
          onData({ data: { session, turns, cursor } }) {
            lastEventId = cursor;
            setLive((before) => {
              const fresh = turns.filter(({ id }) => id > (before.turns.at(-1)?.id ?? 0));
              return { session, turns: fresh.length > 0 ? [...before.turns, ...fresh] : before.turns, problem: null };
            });
          },
          onConnectionStateChange({ state, error }) {
            if (state === "connecting" && error) retry();
          },
          onError: (error) => retry(error.data && error.message),
          onComplete: () => (timer = setTimeout(open, RECONNECT_MS)),
        },
      );
    }
    function retry(refusal?: string | null): void {
      close();
      report(refusal ?? "The connection was lost. Reconnecting…");
      timer = setTimeout(open, RECONNECT_MS);
    }

    open();
    document.addEventListener("visibilitychange", open);
    return () => {
      document.removeEventListener("visibilitychange", open);
      close();
    };
  }, [client, sessionId]);

  return live;
}

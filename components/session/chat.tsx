"use client";

import { type ReactNode, useEffect, useEffectEvent } from "react";
import { useCan } from "@/components/shell/hooks";
import { Card, LoadingState, Notice } from "@/components/ui";
import { Composer } from "./composer";
import { StopButton } from "./stop-button";
import { Transcript } from "./transcript";
import { useSession } from "./use-session";

type ChatProps = {
  sessionId: string;
  /** More buttons for its header. */
  actions?: ReactNode;
  /** Height classes for the part that scrolls. */
  height?: string;
  /** Called when the session starts, ends or changes stage. */
  onChange?: () => void;
};

function LiveChat({ sessionId, actions, height = "max-h-[70dvh]", onChange }: ChatProps): ReactNode {
  const { session, turns, problem } = useSession(sessionId);
  const canChat = useCan("engineer");
  const changed = useEffectEvent(() => onChange?.());
  const stage = session && `${session.state} ${session.status}`;
  useEffect(() => {
    if (stage) changed();
  }, [stage]);
  const stop = canChat && session?.attemptId && session.state !== "ended" && (
    <StopButton attemptId={session.attemptId} stopping={session.cancelRequested} label="Stop" size="sm" />
  );
  return (
    <Card
      flush
      title="Chat"
      actions={
        <>
          {actions}
          {stop}
        </>
      }
    >
      {problem && (
        <Notice tone="warning" className="m-3 mb-0">
          {problem}
        </Notice>
      )}
      {session ? <Transcript session={session} turns={turns} className={height} /> : <LoadingState />}
      {session && canChat && <Composer session={session} />}
    </Card>
  );
}

/** A session's live transcript and, for an engineer, the box to write in. */
export function Chat(props: ChatProps): ReactNode {
  return <LiveChat key={props.sessionId} {...props} />;
}

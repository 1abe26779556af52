"use client";

import type { ReactNode } from "react";
import { OpenTerminal } from "@/components/agents/open-terminal";
import { Chat } from "@/components/session";
import { LinkButton, Page, QueryState } from "@/components/ui";
import { isOpen } from "@/lib/contracts/attempt";
import { routes } from "@/lib/routes";
import { AttemptFacts } from "./attempt-facts";
import { AttemptHeader } from "./attempt-header";
import { AttemptNotices } from "./attempt-notices";
import { AttemptStory } from "./attempt-story";
import { useAttempt } from "./use-attempt";

/** The attempt again, with its chat foremost. */
export function SessionPage({ sessionId, attemptId }: { sessionId: string; attemptId: string }): ReactNode {
  const query = useAttempt(attemptId);
  return (
    <Page>
      <QueryState query={query}>
        {(attempt) => (
          <>
            <AttemptHeader
              attempt={attempt}
              actions={
                <>
                  <LinkButton href={routes.attempt(attempt.project, attemptId)}>Open the attempt</LinkButton>
                  <OpenTerminal attemptId={attemptId} running={isOpen(attempt.status)} />
                </>
              }
            />
            <AttemptNotices attempt={attempt} />
            <div className="grid grid-cols-1 items-start gap-4 lg:grid-cols-[minmax(0,6fr)_minmax(0,5fr)]">
              <div className="lg:sticky lg:top-4">
                <Chat
                  sessionId={sessionId}
                  height="max-h-[60dvh] lg:h-[max(16rem,100dvh-22rem)] lg:max-h-none"
                  onChange={() => void query.refetch()}
                />
              </div>
              <div className="flex flex-col gap-4">
                <AttemptStory attempt={attempt} />
                <AttemptFacts attempt={attempt} />
              </div>
            </div>
          </>
        )}
      </QueryState>
    </Page>
  );
}

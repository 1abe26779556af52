"use client";

import { MessagesSquare } from "lucide-react";
import type { ReactNode } from "react";
import { OpenTerminal } from "@/components/agents/open-terminal";
import { Chat, StopButton } from "@/components/session";
import { useCan } from "@/components/shell/hooks";
import { LinkButton, Page, QueryState } from "@/components/ui";
import { isOpen } from "@/lib/contracts/attempt";
import { routes } from "@/lib/routes";
import { AttemptFacts } from "./attempt-facts";
import { AttemptHeader } from "./attempt-header";
import { AttemptNotices } from "./attempt-notices";
import { AttemptStory } from "./attempt-story";
import { OriginalFailures } from "./original-failures";
import type { AttemptProps } from "./types";
import { useAttempt } from "./use-attempt";

function Actions({ attempt: { id, project, status, session } }: AttemptProps): ReactNode {
  const engineer = useCan("engineer");
  return (
    <>
      {session && (
        <LinkButton href={routes.session(project, session.id)}>
          <MessagesSquare /> Open the session
        </LinkButton>
      )}
      {session && <OpenTerminal attemptId={id} running={isOpen(status)} />}
      {engineer && isOpen(status) && (
        <StopButton attemptId={id} stopping={session?.cancelRequested ?? false} label="Cancel" />
      )}
    </>
  );
}

export function AttemptPage({ id }: { id: string }): ReactNode {
  const query = useAttempt(id);
  return (
    <Page>
      <QueryState query={query}>
        {(attempt) => (
          <>
            <AttemptHeader attempt={attempt} actions={<Actions attempt={attempt} />} />
            <AttemptNotices attempt={attempt} />
            <div className="grid grid-cols-1 items-start gap-4 lg:grid-cols-[minmax(0,1fr)_20rem]">
              <div className="flex flex-col gap-4">
                <AttemptStory attempt={attempt} />
                {attempt.session && <Chat sessionId={attempt.session.id} onChange={() => void query.refetch()} />}
              </div>
              <div className="flex flex-col gap-4">
                <AttemptFacts attempt={attempt} />
              </div>
            </div>
            <OriginalFailures attempt={attempt} />
          </>
        )}
      </QueryState>
    </Page>
  );
}

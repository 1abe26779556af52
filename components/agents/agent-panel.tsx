"use client";

import { useQuery } from "@tanstack/react-query";
import Link from "next/link";
import type { ReactNode } from "react";
import { Chat } from "@/components/session";
import { useCan } from "@/components/shell/hooks";
import { Button, Card, CodeBlock, ConfirmDialog, QueryState } from "@/components/ui";
import { routes } from "@/lib/routes";
import { useTRPC, useTRPCClient } from "@/lib/trpc/client";
import { TERMINAL_STATUSES, type TerminalView } from "./looks";
import { OpenTerminal } from "./open-terminal";
import { ProveDialog } from "./prove-dialog";

function Actions({ terminal: { sessionId, attemptId, status, host } }: { terminal: TerminalView }): ReactNode {
  const client = useTRPCClient();
  return (
    <div className="flex flex-wrap gap-2">
      {attemptId && host && <ProveDialog attemptId={attemptId} />}
      {status === "ended" ? (
        attemptId && <OpenTerminal attemptId={attemptId} label="Open again" />
      ) : (
        <ConfirmDialog
          trigger={<Button pending={status === "closing"}>Close the terminal</Button>}
          title="Close this terminal?"
          description="Claude and whatever it started are ended. The chat and the changed files are kept."
          confirm="Close it"
          onConfirm={() => client.terminals.close.mutate({ sessionId })}
        />
      )}
    </div>
  );
}

function Standing({ terminal: { status, agent, host, endReason } }: { terminal: TerminalView }): ReactNode {
  if (status !== "running" || !agent) {
    return (
      <p role="status" className="line-clamp-3 text-muted">
        {endReason ?? TERMINAL_STATUSES[status].meaning}
      </p>
    );
  }
  return (
    <div className="flex flex-col gap-1.5">
      <p className="text-muted">To attach, run this on {host} as the runner&apos;s user. Ctrl-B, then D, detaches.</p>
      <CodeBlock label="Attach command" code={agent.attachCommand} />
    </div>
  );
}

export function AgentPanel({ sessionId }: { sessionId: string }): ReactNode {
  const engineer = useCan("engineer");
  const query = useQuery(useTRPC().terminals.get.queryOptions({ sessionId }, { refetchInterval: 1000 }));
  return (
    <QueryState query={query}>
      {(terminal) => (
        <div className="flex min-w-0 flex-col gap-4">
          <Card
            title={terminal.title}
            description={
              terminal.attemptId && (
                <Link className="link" href={routes.attempt(terminal.project, terminal.attemptId)}>
                  Open the attempt
                </Link>
              )
            }
          >
            <div className="flex flex-col gap-3">
              <Standing terminal={terminal} />
              {engineer && <Actions terminal={terminal} />}
            </div>
          </Card>
          <Chat sessionId={sessionId} height="max-h-[55dvh]" />
        </div>
      )}
    </QueryState>
  );
}

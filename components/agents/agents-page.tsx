"use client";

import { useQuery } from "@tanstack/react-query";
import { MousePointerClick, Terminal } from "lucide-react";
import { useQueryState } from "nuqs";
import type { ReactNode } from "react";
import { useProject } from "@/components/shell/hooks";
import { Card, EmptyState, LinkButton, Page, PageHeader, QueryState } from "@/components/ui";
import { routes } from "@/lib/routes";
import { useTRPC } from "@/lib/trpc/client";
import { AgentList } from "./agent-list";
import { AgentPanel } from "./agent-panel";

export function AgentsPage(): ReactNode {
  const project = useProject();
  const [picked] = useQueryState("session");
  const query = useQuery(useTRPC().terminals.list.queryOptions({ project }, { refetchInterval: 2000 }));
  const empty = (
    <Card>
      <EmptyState
        icon={Terminal}
        title="No terminal has been opened"
        description="To take over from Claude, choose Open in terminal on an attempt. Its agent then appears here."
      >
        <LinkButton href={routes.remediations(project)}>Go to the remediations</LinkButton>
      </EmptyState>
    </Card>
  );
  return (
    <Page>
      <PageHeader
        title="Agents"
        description="Claude Code in terminals on the runners. Chat with one here, or attach to it."
      />
      <QueryState query={query} empty={empty}>
        {(terminals) => (
          <div className="grid grid-cols-1 items-start gap-4 lg:grid-cols-[18rem_minmax(0,1fr)]">
            <AgentList terminals={terminals} picked={picked} />
            {picked ? (
              <AgentPanel key={picked} sessionId={picked} />
            ) : (
              <Card>
                <EmptyState icon={MousePointerClick} title="Pick an agent" description="Its chat opens here." />
              </Card>
            )}
          </div>
        )}
      </QueryState>
    </Page>
  );
}

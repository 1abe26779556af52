"use client";

import { useQuery } from "@tanstack/react-query";
import { ServerOff } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { Card, Code, type Column, DataTable, EmptyState, QueryState, StatusBadge, Time } from "@/components/ui";
import { routes } from "@/lib/routes";
import { type RouterOutputs, useTRPC } from "@/lib/trpc/client";
import { RUNNERS } from "./looks";
import { LIVE } from "./queries";

type Runner = RouterOutputs["setup"]["runners"][number];

function lacks({ capabilities: { modelKey, git, browser, sandbox, tmux } }: Runner): ReactNode {
  const has = { "a model key": modelKey, git, "a browser": browser, "a sandbox": sandbox.sandboxed, tmux };
  const missing = Object.entries(has).flatMap(([name, present]) => (present ? [] : [name]));
  return missing.length > 0 && <p className="text-xs text-muted">Lacks {missing.join(", ")}.</p>;
}

const COLUMNS: Column<Runner>[] = [
  {
    header: "Host",
    wrap: true,
    cell: (runner) => (
      <>
        <p className="truncate font-mono text-xs">{runner.host}</p>
        {lacks(runner)}
      </>
    ),
  },
  {
    header: "Working on",
    width: "w-48",
    hideBelow: "md",
    cell: ({ session }) =>
      session ? (
        <Link href={routes.session(session.project, session.id)} className="link">
          A session of {session.project}
        </Link>
      ) : (
        <span className="text-muted">Nothing</span>
      ),
  },
  {
    header: "State",
    width: "w-22",
    cell: ({ online }) => <StatusBadge look={RUNNERS[online ? "online" : "offline"]} />,
  },
  { header: "Last heartbeat", width: "w-28", align: "right", cell: ({ lastSeenAt }) => <Time value={lastSeenAt} /> },
];

export function RunnersCard(): ReactNode {
  const runners = useQuery(useTRPC().setup.runners.queryOptions(undefined, LIVE));
  const advice = (
    <>
      Sessions of the built-in agent server wait until one does. Set <Code>REGREEN_RUNNERS</Code> to 1 or more, or start{" "}
      <Code>regreen runner</Code> on another machine.
    </>
  );
  return (
    <Card flush title="Runners">
      <QueryState
        query={runners}
        empty={<EmptyState icon={ServerOff} title="No runner has called in" description={advice} />}
      >
        {(rows) => <DataTable label="Runners" rows={rows} columns={COLUMNS} rowKey={({ id }) => id} />}
      </QueryState>
    </Card>
  );
}

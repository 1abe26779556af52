"use client";

import { useInfiniteQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Badge, Card, ClassificationBadge, type Column, Elapsed, PagedTable, StatusBadge, Time } from "@/components/ui";
import { plural } from "@/lib/format";
import { useTRPC } from "@/lib/trpc/client";
import { HOLDS, type Queued } from "./looks";
import { Origin } from "./origin";
import { PAGING, QUEUE_INPUT } from "./queries";
import { QuietRow } from "./quiet-row";

function severity({ urgent, critical, classification }: Queued): ReactNode {
  if (urgent) return <Badge tone="info">Requested</Badge>;
  return critical ? <Badge tone="danger">Critical</Badge> : <ClassificationBadge classification={classification} />;
}

const COLUMNS: Column<Queued>[] = [
  {
    header: "Notification",
    wrap: true,
    cell: (queued) => (
      <>
        <Origin of={queued} />
        <p className="text-xs text-muted">{queued.reason}</p>
      </>
    ),
  },
  { header: "Severity", width: "w-28", hideBelow: "md", cell: severity },
  {
    header: "Held by",
    width: "w-32",
    hideBelow: "sm",
    cell: ({ hold }) => <StatusBadge look={HOLDS[hold ?? "ready"]} />,
  },
  { header: "Queued", width: "w-24", hideBelow: "lg", cell: ({ createdAt }) => <Time value={createdAt} /> },
  {
    header: "Time left",
    width: "w-28",
    align: "right",
    cell: ({ hold, until }) =>
      until ? <Elapsed to={until} /> : <span className="text-muted">{hold ? "open-ended" : "none"}</span>,
  },
];

export function QueueCard(): ReactNode {
  const queue = useInfiniteQuery(useTRPC().notifier.queue.infiniteQueryOptions(QUEUE_INPUT, PAGING));
  const total = queue.data?.pages[0]?.total;
  return (
    <Card
      flush
      title="Queue"
      description={total ? `${plural(total, "notification")} waiting, in order of priority.` : null}
    >
      <PagedTable
        label="Waiting notifications"
        query={queue}
        columns={COLUMNS}
        rowKey={({ id }) => id}
        empty={<QuietRow>Nothing is waiting to be sent.</QuietRow>}
      />
    </Card>
  );
}

"use client";

import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { FAILURE_COLUMNS } from "@/components/failures/failure-columns";
import { RequestFix } from "@/components/failures/request-fix";
import { AttemptsCard } from "@/components/reports/attempts-card";
import { KNOWN } from "@/components/reports/looks";
import type { Dashboard } from "@/components/reports/types";
import { Owners } from "@/components/tests/owners";
import { useProject } from "@/components/shell/hooks";
import {
  Card,
  CodeBlock,
  type Column,
  Page,
  PagedTable,
  PageHeader,
  QueryState,
  StatusBadge,
  Time,
} from "@/components/ui";
import { formatNumber } from "@/lib/format";
import { routes } from "@/lib/routes";
import { useTRPC, useTRPCClient } from "@/lib/trpc/client";
import { byCursor } from "@/lib/trpc/query-client";
import { atLeast, summaryOf } from "./cause-label";
import { NoteCard } from "./note-card";

type Cause = Dashboard["cause"];

const COLUMNS: Column<Dashboard["causeTests"]["items"][number]>[] = [
  FAILURE_COLUMNS.test,
  FAILURE_COLUMNS.record,
  {
    header: "With this error",
    width: "w-28",
    align: "right",
    hideBelow: "sm",
    cell: (row) => formatNumber(row.failures),
  },
  {
    header: "Last on",
    width: "w-36",
    hideBelow: "xl",
    cell: (row) => <span className="text-muted">{row.branch}</span>,
  },
  {
    header: "Last seen",
    width: "w-25",
    align: "right",
    cell: (row) => <Time value={row.startedAt} className="text-muted" />,
  },
];

function Tests({ project, signature }: Cause): ReactNode {
  const tests = useInfiniteQuery(useTRPC().dashboard.causeTests.infiniteQueryOptions({ project, signature }, byCursor));
  return (
    <Card flush title="Tests" description="Each leads to its latest failure with this error.">
      <PagedTable
        label="Tests"
        query={tests}
        columns={COLUMNS}
        rowKey={({ id }) => id}
        rowHref={({ id }) => routes.failure(project, id)}
      />
    </Card>
  );
}

function CauseBody({ cause }: { cause: Cause }): ReactNode {
  const client = useTRPCClient();
  const { project, signature, example, capped } = cause;
  const spread = `${atLeast(cause.failures, "failure", capped)} of ${atLeast(cause.tests, "test", capped)} in ${atLeast(cause.runs, "run", capped)}`;
  return (
    <>
      <PageHeader
        back={{ href: routes.causes(project), label: "Causes" }}
        title={summaryOf(cause)}
        status={cause.known && <StatusBadge look={KNOWN} />}
        description={
          <>
            {example && `${spread}. `}First seen <Time value={cause.firstSeen} />, last seen{" "}
            <Time value={cause.lastSeen} />.
            <Owners owners={cause.owners} />
          </>
        }
        actions={
          example && (
            <RequestFix
              subject="this error in the latest run that had it"
              failureIds={() => client.dashboard.failureIds.query({ project, signature, reportId: example.reportId })}
            />
          )
        }
      />
      <div className="grid grid-cols-1 items-start gap-4 lg:grid-cols-[minmax(0,1fr)_23rem]">
        <Card title="Latest error">
          {example ? (
            <CodeBlock label="Error message" code={example.message || summaryOf(cause)} />
          ) : (
            <p className="text-muted">Its failures have passed their retention.</p>
          )}
        </Card>
        <NoteCard cause={cause} />
      </div>
      {example && <Tests {...cause} />}
      <AttemptsCard title="Attempts" filter={{ project, signature }} />
    </>
  );
}

export function CausePage({ signature }: { signature: string }): ReactNode {
  const cause = useQuery(useTRPC().dashboard.cause.queryOptions({ project: useProject(), signature }));
  return (
    <Page>
      <QueryState query={cause}>{(data) => <CauseBody cause={data} />}</QueryState>
    </Page>
  );
}

"use client";

import { useInfiniteQuery } from "@tanstack/react-query";
import Link from "next/link";
import { type ReactNode, useState } from "react";
import { FAILURE_COLUMNS } from "@/components/failures/failure-columns";
import { RequestFix } from "@/components/failures/request-fix";
import { Button, Card, DataTable, ErrorNotice, StatusBadge } from "@/components/ui";
import { formatNumber, plural } from "@/lib/format";
import { routes } from "@/lib/routes";
import { useTRPC, useTRPCClient } from "@/lib/trpc/client";
import { byCursor } from "@/lib/trpc/query-client";
import { KNOWN } from "./looks";
import type { FailureFilter, FailureGroup } from "./types";

const { classification, test, tries, record } = FAILURE_COLUMNS;
const COLUMNS = [classification, test, tries, record];

type Props = {
  group: FailureGroup;
  filter: FailureFilter;
  /** The only group needs no button of its own. */
  alone: boolean;
};

export function FailureGroupCard({ group, filter, alone }: Props): ReactNode {
  const [trpc, client] = [useTRPC(), useTRPCClient()];
  const [expanded, setExpanded] = useState(false);
  const input = { ...filter, signature: group.signature };
  const all = useInfiniteQuery(trpc.dashboard.failures.infiniteQueryOptions(input, { ...byCursor, enabled: expanded }));
  const rows = all.data?.pages.flatMap((page) => page.items) ?? group.failures;
  const error = group.failures[0]?.error || "No error message";

  const title = (
    <Link
      href={routes.cause(filter.project, group.signature)}
      prefetch={false}
      className="line-clamp-2 font-mono font-medium hover:underline"
    >
      {error}
    </Link>
  );
  const actions = (
    <>
      {group.known && <StatusBadge look={KNOWN} />}
      <span className="text-muted">{plural(group.tests, "test")}</span>
      {!alone && (
        <RequestFix
          variant="secondary"
          size="sm"
          subject={`${plural(group.tests, "failure")} with this error`}
          failureIds={() => client.dashboard.failureIds.query(input)}
        >
          Fix this cause
        </RequestFix>
      )}
    </>
  );
  const more = rows.length < group.tests && (
    <>
      <Button size="sm" pending={all.isFetching} onClick={() => (expanded ? all.fetchNextPage() : setExpanded(true))}>
        Show more
      </Button>
      <span className="text-xs text-muted">
        {formatNumber(rows.length)} of {plural(group.tests, "test")}
      </span>
      <ErrorNotice error={all.error} />
    </>
  );
  return (
    <Card flush title={title} description={group.note} actions={actions} footer={more}>
      <DataTable
        label={`Tests failing with ${error}`}
        columns={COLUMNS}
        rows={rows}
        rowKey={({ id }) => id}
        rowHref={({ id }) => routes.failure(filter.project, id)}
      />
    </Card>
  );
}

"use client";

import { useInfiniteQuery } from "@tanstack/react-query";
import { CircleCheck } from "lucide-react";
import { useQueryStates } from "nuqs";
import type { ReactNode } from "react";
import { Choice, NoMatch, NoReports } from "@/components/reports/filters";
import { isBlank, LIVE_LIST } from "@/components/reports/live-list";
import type { Dashboard } from "@/components/reports/types";
import { useProject } from "@/components/shell/hooks";
import { OwnerChoice } from "@/components/tests/owners";
import {
  Card,
  type Column,
  EmptyState,
  Page,
  PagedTable,
  PageHeader,
  SearchInput,
  Time,
  Toolbar,
  useDebounced,
} from "@/components/ui";
import { causeStanding } from "@/lib/contracts/dashboard";
import { routes } from "@/lib/routes";
import { useTRPC } from "@/lib/trpc/client";
import { atLeast, CauseLabel } from "./cause-label";
import { causesParams } from "./search-params";

const STANDINGS = { open: "Not marked as known", known: "Marked as known" };

const COLUMNS: Column<Dashboard["causes"]["items"][number]>[] = [
  { header: "Error", wrap: true, cell: CauseLabel },
  {
    header: "Failures",
    width: "w-28",
    align: "right",
    hideBelow: "md",
    cell: (row) => atLeast(row.failures, "failure", row.capped),
  },
  {
    header: "Tests",
    width: "w-24",
    align: "right",
    hideBelow: "sm",
    cell: (row) => atLeast(row.tests, "test", row.capped),
  },
  {
    header: "First seen",
    width: "w-25",
    align: "right",
    hideBelow: "lg",
    cell: (row) => <Time value={row.firstSeen} className="text-muted" />,
  },
  {
    header: "Last seen",
    width: "w-25",
    align: "right",
    cell: (row) => <Time value={row.lastSeen} className="text-muted" />,
  },
];

export function CausesPage(): ReactNode {
  const project = useProject();
  const [params, setParams] = useQueryStates(causesParams);
  const filter = { ...params, search: useDebounced(params.search) };
  const causes = useInfiniteQuery(useTRPC().dashboard.causes.infiniteQueryOptions({ project, ...filter }, LIVE_LIST));
  const blank = isBlank(causes, [params, filter]);
  const none = causes.data?.pages[0]?.hasReports ? (
    <EmptyState icon={CircleCheck} tone="success" title="No test has failed" />
  ) : (
    <NoReports />
  );
  return (
    <Page>
      <PageHeader title="Causes" description="Failures with the same error, across tests and runs." />
      {!blank && (
        <Toolbar>
          <SearchInput
            label="Error or note"
            value={params.search ?? ""}
            onChange={(event) => setParams({ search: event.target.value || null })}
          />
          <Choice
            label="Show"
            all="All causes"
            options={causeStanding.options}
            nameOf={(standing) => STANDINGS[standing]}
            value={params.standing}
            onChange={(standing) => setParams({ standing })}
          />
          <OwnerChoice value={params.owner} onChange={(owner) => setParams({ owner })} />
        </Toolbar>
      )}
      <Card flush>
        <PagedTable
          label="Causes"
          query={causes}
          columns={COLUMNS}
          rowKey={({ signature }) => signature}
          rowHref={({ signature }) => routes.cause(project, signature)}
          empty={blank ? none : <NoMatch what="cause" onClear={() => setParams(null)} />}
        />
      </Card>
    </Page>
  );
}

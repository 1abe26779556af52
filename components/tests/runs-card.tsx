"use client";

import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { useQueryStates } from "nuqs";
import type { ReactNode } from "react";
import { Quiet } from "@/components/reports/attempts-card";
import { Choice } from "@/components/reports/filters";
import { RUN_COLUMNS } from "@/components/reports/reports-table";
import type { Dashboard, TestRun } from "@/components/reports/types";
import { Card, type Column, OutcomeBadge, PagedTable } from "@/components/ui";
import { useTRPC } from "@/lib/trpc/client";
import { byCursor } from "@/lib/trpc/query-client";
import { hrefOfRun } from "./run-strip";
import { testParams } from "./search-params";

const COLUMNS: Column<TestRun>[] = [
  { header: "Result", width: "w-28", cell: ({ outcome }) => <OutcomeBadge outcome={outcome} /> },
  RUN_COLUMNS.run,
  { ...RUN_COLUMNS.took, hideBelow: "sm" },
  RUN_COLUMNS.started,
];

export function RunsCard({ test: { project, number, branches } }: { test: Dashboard["test"] }): ReactNode {
  const [{ branch }, setParams] = useQueryStates(testParams);
  const runs = useInfiniteQuery(
    useTRPC().dashboard.testRuns.infiniteQueryOptions(
      { project, testNumber: number, branch },
      { ...byCursor, placeholderData: keepPreviousData },
    ),
  );
  // A test may run several times in one report, so only its place in the list tells a row apart.
  const places = new Map(runs.data?.pages.flatMap((page) => page.items).map((run, place) => [run, place]));
  const choice = (
    <Choice
      label="Branch"
      all="All branches"
      options={branches.map((each) => each.branch)}
      value={branch}
      onChange={(branch) => setParams({ branch })}
    />
  );
  return (
    <Card flush title="Runs" actions={choice}>
      <PagedTable
        label="Runs"
        query={runs}
        columns={COLUMNS}
        rowKey={(run) => places.get(run) ?? run.reportId}
        rowHref={(run) => hrefOfRun(project, run)}
        empty={<Quiet>No run of it is stored{branch && " for this branch"}.</Quiet>}
      />
    </Card>
  );
}

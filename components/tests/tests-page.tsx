"use client";

import { useInfiniteQuery } from "@tanstack/react-query";
import { useQueryStates } from "nuqs";
import type { ReactNode } from "react";
import { Choice, NoMatch, NoReports } from "@/components/reports/filters";
import { isBlank, LIVE_LIST } from "@/components/reports/live-list";
import { useProject } from "@/components/shell/hooks";
import { Card, Page, PagedTable, PageHeader, SearchInput, Toolbar, useDebounced } from "@/components/ui";
import { testKind } from "@/lib/contracts/dashboard";
import { plural } from "@/lib/format";
import { useTRPC } from "@/lib/trpc/client";
import { OwnerChoice } from "./owners";
import { testsParams } from "./search-params";
import { testsTable } from "./tests-table";

const KINDS = { failed: "Tests that failed", flaky: "Tests that flaked", quarantined: "Quarantined tests" };

export function TestsPage(): ReactNode {
  const project = useProject();
  const [params, setParams] = useQueryStates(testsParams);
  const filter = { ...params, search: useDebounced(params.search) };
  const tests = useInfiniteQuery(useTRPC().dashboard.tests.infiniteQueryOptions({ project, ...filter }, LIVE_LIST));
  const blank = isBlank(tests, [params, filter]);
  const first = tests.data?.pages[0];
  return (
    <Page>
      <PageHeader
        title="Tests"
        description={
          first &&
          `Ranked by failures and flakes on all branches, in the ${plural(first.days, "day")} up to the latest run.`
        }
      />
      {!blank && (
        <Toolbar>
          <SearchInput
            label="Test name"
            value={params.search ?? ""}
            onChange={(event) => setParams({ search: event.target.value || null })}
          />
          <Choice
            label="Show"
            all="All tests"
            options={testKind.options}
            nameOf={(kind) => KINDS[kind]}
            value={params.kind}
            onChange={(kind) => setParams({ kind })}
          />
          <OwnerChoice value={params.owner} onChange={(owner) => setParams({ owner })} />
          {first && <span className="ml-auto text-muted">{plural(first.total, "test")}</span>}
        </Toolbar>
      )}
      <Card flush>
        <PagedTable
          label="Tests"
          query={tests}
          {...testsTable(project)}
          empty={blank ? <NoReports /> : <NoMatch what="test" onClear={() => setParams(null)} />}
        />
      </Card>
    </Page>
  );
}

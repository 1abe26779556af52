"use client";

import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { SearchX } from "lucide-react";
import { useQueryStates } from "nuqs";
import type { ReactNode } from "react";
import { useProject } from "@/components/shell/hooks";
import { Button, Card, EmptyState, Page, PageHeader, useDebounced } from "@/components/ui";
import { useTRPC } from "@/lib/trpc/client";
import { byCursor } from "@/lib/trpc/query-client";
import { AttemptFilters } from "./attempt-filters";
import { AttemptsTable } from "./attempts-table";
import { CsvLink } from "./csv-link";
import { NoAttempts } from "./no-attempts";
import { attemptParams, csvHref, listInput } from "./search-params";
import { useTimeZone } from "./use-time-zone";
import { WaitingNotice } from "./waiting-notice";

const REFRESH_MS = 2000;

export function RemediationsPage(): ReactNode {
  const [project, trpc, timeZone] = [useProject(), useTRPC(), useTimeZone()];
  const [params, setParams] = useQueryStates(attemptParams);
  const settled = { ...params, testName: useDebounced(params.testName) };
  const live = {
    ...byCursor,
    enabled: timeZone !== null,
    placeholderData: keepPreviousData,
    refetchInterval: REFRESH_MS,
  };
  const active = useInfiniteQuery(
    trpc.remediation.list.infiniteQueryOptions(listInput(project, settled, "open", timeZone), live),
  );
  const history = useInfiniteQuery(
    trpc.remediation.list.infiniteQueryOptions(listInput(project, settled, "ended", timeZone), live),
  );

  const filtered = Object.values(params).some((value) => value !== null);
  const running = active.data?.pages[0]?.items ?? [];
  const noMatch = (
    <EmptyState icon={SearchX} title="No ended attempt matches">
      <Button onClick={() => void setParams(null)}>Clear the filters</Button>
    </EmptyState>
  );
  return (
    <Page>
      <PageHeader
        title="Remediations"
        description="What Claude is repairing now, and how each earlier attempt ended."
        actions={<CsvLink href={csvHref("attempts", { ...params, project, timeZone })}>Export CSV</CsvLink>}
      />
      <AttemptFilters params={params} onChange={(change) => void setParams(change)} />
      {running.some(({ status, external }) => status === "pending" && !external) && (
        <WaitingNotice project={project} onlyProblems />
      )}
      {(running.length > 0 || !filtered) && (
        <Card flush title="Active">
          <AttemptsTable
            label="Active attempts"
            layout="active"
            query={active}
            empty={<p className="px-4 py-3 text-muted">Nothing is being repaired now.</p>}
          />
        </Card>
      )}
      <Card flush title="History">
        <AttemptsTable
          label="Ended attempts"
          query={history}
          empty={filtered ? noMatch : <NoAttempts project={project} />}
        />
      </Card>
    </Page>
  );
}

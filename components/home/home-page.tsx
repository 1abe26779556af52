"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { AttemptsCard, Quiet } from "@/components/reports/attempts-card";
import { NoReports } from "@/components/reports/filters";
import { EAGER_REFRESH_MS, REFRESH_MS } from "@/components/reports/refresh";
import { REPORTS_TABLE } from "@/components/reports/reports-table";
import type { Dashboard } from "@/components/reports/types";
import { useProject } from "@/components/shell/hooks";
import { testsTable } from "@/components/tests/tests-table";
import { Card, DataTable, LinkButton, Page, PageHeader, QueryState } from "@/components/ui";
import { routes } from "@/lib/routes";
import { useTRPC } from "@/lib/trpc/client";
import { BreaksCard } from "./breaks-card";
import { homeQueries } from "./queries";

function All({ href, children }: { href: string; children: ReactNode }): ReactNode {
  return (
    <LinkButton href={href} prefetch={false} variant="ghost" size="sm">
      {children}
    </LinkButton>
  );
}

function Overview({ project, home }: { project: string; home: Dashboard["home"] }): ReactNode {
  const { inReview, inRepair, unreliable } = homeQueries(project);
  const flaky = useQuery(useTRPC().dashboard.tests.queryOptions(unreliable, { refetchInterval: 6 * REFRESH_MS }));
  return (
    <>
      <BreaksCard project={project} home={home} />
      <div className="grid grid-cols-1 gap-4 2xl:grid-cols-2">
        <AttemptsCard
          title="Awaiting review"
          layout="compact"
          filter={inReview}
          none="No fix is waiting for a review."
        />
        <AttemptsCard
          title="Being repaired"
          layout="active"
          filter={inRepair}
          none="Nothing is being repaired right now."
        />
      </div>
      <Card flush title="Flakiest tests" actions={<All href={routes.tests(project)}>All tests</All>}>
        <QueryState query={flaky}>
          {({ items }) => (
            <DataTable
              label="Flakiest tests"
              rows={items}
              {...testsTable(project)}
              empty={<Quiet>No test has needed a retry lately.</Quiet>}
            />
          )}
        </QueryState>
      </Card>
      <Card flush title="Latest reports" actions={<All href={routes.reports(project)}>All reports</All>}>
        <DataTable label="Latest reports" rows={home.latest} {...REPORTS_TABLE} />
      </Card>
    </>
  );
}

export function HomePage(): ReactNode {
  const project = useProject();
  const home = useQuery(
    useTRPC().dashboard.home.queryOptions(
      { project },
      { refetchInterval: ({ state }) => (state.data?.latest.length ? REFRESH_MS : EAGER_REFRESH_MS) },
    ),
  );
  const blank = (
    <Card flush>
      <NoReports />
    </Card>
  );
  return (
    <Page>
      <PageHeader title="Home" description="What broke, what awaits review, what is in repair." />
      <QueryState query={home} isEmpty={({ latest }) => latest.length === 0} empty={blank}>
        {(data) => <Overview project={project} home={data} />}
      </QueryState>
    </Page>
  );
}

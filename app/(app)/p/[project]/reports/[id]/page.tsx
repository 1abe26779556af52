import type { Metadata } from "next";
import { createLoader } from "nuqs/server";
import type { ReactNode } from "react";
import { api, orLeave, Prefetch } from "@/app/trpc-server";
import { attemptsOf, notificationsOf } from "@/components/reports/queries";
import { ReportPage } from "@/components/reports/report-page";
import { reportParams } from "@/components/reports/search-params";
import { byCursor } from "@/lib/trpc/query-client";
import type { RouteProps } from "../../route-props";

export const metadata: Metadata = { title: "Report" };

export default async function Report({ params, searchParams }: RouteProps<"id">): Promise<ReactNode> {
  const { project, id } = await params;
  const filter = await createLoader(reportParams)(searchParams);
  await orLeave(api.dashboard.report.query({ project, id }));
  return (
    <Prefetch
      queries={({ dashboard, notifier, remediation }) => [
        dashboard.report.queryOptions({ project, id }),
        dashboard.failureGroups.infiniteQueryOptions({ project, reportId: id, ...filter }, byCursor),
        notifier.list.queryOptions(notificationsOf(id)),
        remediation.list.queryOptions(attemptsOf({ reportId: id })),
      ]}
    >
      <ReportPage id={id} />
    </Prefetch>
  );
}

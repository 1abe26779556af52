import type { Metadata } from "next";
import { createLoader } from "nuqs/server";
import type { ReactNode } from "react";
import { Prefetch } from "@/app/trpc-server";
import { ReportsPage } from "@/components/reports/reports-page";
import { reportsParams } from "@/components/reports/search-params";
import { byCursor } from "@/lib/trpc/query-client";
import type { RouteProps } from "../route-props";

export const metadata: Metadata = { title: "Reports" };

export default async function Reports({ params, searchParams }: RouteProps): Promise<ReactNode> {
  const { project } = await params;
  const filter = await createLoader(reportsParams)(searchParams);
  return (
    <Prefetch
      queries={({ dashboard }) => [
        dashboard.reports.infiniteQueryOptions({ project, ...filter }, byCursor),
        dashboard.lanes.queryOptions({ project }),
      ]}
    >
      <ReportsPage />
    </Prefetch>
  );
}

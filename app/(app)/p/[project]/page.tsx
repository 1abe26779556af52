import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Prefetch } from "@/app/trpc-server";
import { HomePage } from "@/components/home/home-page";
import { homeQueries } from "@/components/home/queries";
import { attemptsOf } from "@/components/reports/queries";
import { byCursor } from "@/lib/trpc/query-client";
import type { RouteProps } from "./route-props";

export const metadata: Metadata = { title: "Home" };

export default async function Home({ params }: RouteProps): Promise<ReactNode> {
  const { project } = await params;
  const { inReview, inRepair, unreliable } = homeQueries(project);
  return (
    <Prefetch
      queries={({ dashboard, remediation }) => [
        dashboard.home.queryOptions({ project }),
        dashboard.tests.queryOptions(unreliable),
        remediation.list.infiniteQueryOptions(attemptsOf(inReview), byCursor),
        remediation.list.infiniteQueryOptions(attemptsOf(inRepair), byCursor),
      ]}
    >
      <HomePage />
    </Prefetch>
  );
}

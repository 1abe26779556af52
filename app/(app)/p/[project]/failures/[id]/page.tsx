import type { Metadata } from "next";
import type { ReactNode } from "react";
import { api, orLeave, Prefetch } from "@/app/trpc-server";
import { FailurePage } from "@/components/failures/failure-page";
import { attemptsOf } from "@/components/reports/queries";
import { byCursor } from "@/lib/trpc/query-client";
import type { RouteProps } from "../../route-props";

export const metadata: Metadata = { title: "Failure" };

export default async function Failure({ params }: RouteProps<"id">): Promise<ReactNode> {
  const { project, id } = await params;
  const { testNumber, signature } = await orLeave(api.dashboard.failure.query({ project, id }));
  return (
    <Prefetch
      queries={({ dashboard, config, remediation }) => [
        dashboard.failure.queryOptions({ project, id }),
        config.get.queryOptions({ project }),
        remediation.list.infiniteQueryOptions(attemptsOf({ project, testNumber, signature }), byCursor),
      ]}
    >
      <FailurePage id={id} />
    </Prefetch>
  );
}

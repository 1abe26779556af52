import type { Metadata } from "next";
import type { ReactNode } from "react";
import { api, orLeave, Prefetch } from "@/app/trpc-server";
import { CausePage } from "@/components/causes/cause-page";
import { attemptsOf } from "@/components/reports/queries";
import { byCursor } from "@/lib/trpc/query-client";
import type { RouteProps } from "../../route-props";

export const metadata: Metadata = { title: "Cause" };

export default async function Cause({ params }: RouteProps<"signature">): Promise<ReactNode> {
  const { project, signature } = await params;
  const cause = { project, signature };
  await orLeave(api.dashboard.cause.query(cause));
  return (
    <Prefetch
      queries={({ dashboard, remediation }) => [
        dashboard.cause.queryOptions(cause),
        dashboard.causeTests.infiniteQueryOptions(cause, byCursor),
        remediation.list.infiniteQueryOptions(attemptsOf(cause), byCursor),
      ]}
    >
      <CausePage signature={signature} />
    </Prefetch>
  );
}

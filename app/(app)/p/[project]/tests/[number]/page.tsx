import type { Metadata } from "next";
import { notFound } from "next/navigation";
import { createLoader } from "nuqs/server";
import type { ReactNode } from "react";
import { api, orLeave, Prefetch } from "@/app/trpc-server";
import { attemptsOf } from "@/components/reports/queries";
import { testParams } from "@/components/tests/search-params";
import { TestPage } from "@/components/tests/test-page";
import { byTest } from "@/lib/contracts/dashboard";
import { byCursor } from "@/lib/trpc/query-client";
import type { RouteProps } from "../../route-props";

export const metadata: Metadata = { title: "Test" };

export default async function Test({ params, searchParams }: RouteProps<"number">): Promise<ReactNode> {
  const { project, number } = await params;
  const test = byTest.safeParse({ project, testNumber: Number(number) }).data ?? notFound();
  const filter = await createLoader(testParams)(searchParams);
  await orLeave(api.dashboard.test.query(test));
  return (
    <Prefetch
      queries={({ dashboard, remediation }) => [
        dashboard.test.queryOptions(test),
        dashboard.testRuns.infiniteQueryOptions({ ...test, ...filter }, byCursor),
        remediation.list.infiniteQueryOptions(attemptsOf(test), byCursor),
      ]}
    >
      <TestPage testNumber={test.testNumber} />
    </Prefetch>
  );
}

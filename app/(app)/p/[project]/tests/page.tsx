import type { Metadata } from "next";
import { createLoader } from "nuqs/server";
import type { ReactNode } from "react";
import { Prefetch } from "@/app/trpc-server";
import { testsParams } from "@/components/tests/search-params";
import { TestsPage } from "@/components/tests/tests-page";
import { byCursor } from "@/lib/trpc/query-client";
import type { RouteProps } from "../route-props";

export const metadata: Metadata = { title: "Tests" };

export default async function Tests({ params, searchParams }: RouteProps): Promise<ReactNode> {
  const { project } = await params;
  const filter = await createLoader(testsParams)(searchParams);
  return (
    <Prefetch queries={({ dashboard }) => [dashboard.tests.infiniteQueryOptions({ project, ...filter }, byCursor)]}>
      <TestsPage />
    </Prefetch>
  );
}

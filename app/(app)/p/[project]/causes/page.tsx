import type { Metadata } from "next";
import { createLoader } from "nuqs/server";
import type { ReactNode } from "react";
import { Prefetch } from "@/app/trpc-server";
import { CausesPage } from "@/components/causes/causes-page";
import { causesParams } from "@/components/causes/search-params";
import { byCursor } from "@/lib/trpc/query-client";
import type { RouteProps } from "../route-props";

export const metadata: Metadata = { title: "Causes" };

export default async function Causes({ params, searchParams }: RouteProps): Promise<ReactNode> {
  const { project } = await params;
  const filter = await createLoader(causesParams)(searchParams);
  return (
    <Prefetch queries={({ dashboard }) => [dashboard.causes.infiniteQueryOptions({ project, ...filter }, byCursor)]}>
      <CausesPage />
    </Prefetch>
  );
}

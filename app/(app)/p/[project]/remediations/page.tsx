import type { Metadata } from "next";
import type { SearchParams } from "nuqs/server";
import type { ReactNode } from "react";
import { Prefetch } from "@/app/trpc-server";
import { RemediationsPage } from "@/components/remediations/remediations-page";
import { listInput, loadAttemptParams } from "@/components/remediations/search-params";
import { byCursor } from "@/lib/trpc/query-client";

export const metadata: Metadata = { title: "Remediations" };

type Props = { params: Promise<{ project: string }>; searchParams: Promise<SearchParams> };

export default async function Remediations({ params, searchParams }: Props): Promise<ReactNode> {
  const [{ project }, filter] = await Promise.all([params, loadAttemptParams(searchParams)]);
  // Dates are the viewer's days, whose time zone only the browser knows.
  const tables = filter.from || filter.to ? [] : (["open", "ended"] as const);
  return (
    <Prefetch
      queries={(trpc) =>
        tables.map((table) => trpc.remediation.list.infiniteQueryOptions(listInput(project, filter, table), byCursor))
      }
    >
      <RemediationsPage />
    </Prefetch>
  );
}

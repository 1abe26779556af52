import type { Metadata } from "next";
import { createLoader, type SearchParams } from "nuqs/server";
import type { ReactNode } from "react";
import { Prefetch } from "@/app/trpc-server";
import { AuditPage } from "@/components/access/audit-page";
import { auditInput, auditParams } from "@/components/access/audit-params";
import { byCursor } from "@/lib/trpc/query-client";

export const metadata: Metadata = { title: "Audit log" };

export default async function Route({ searchParams }: { searchParams: Promise<SearchParams> }): Promise<ReactNode> {
  const input = auditInput(await createLoader(auditParams)(searchParams));
  return (
    <Prefetch
      queries={(trpc) => [trpc.audit.list.infiniteQueryOptions(input, byCursor), trpc.audit.actions.queryOptions()]}
    >
      <AuditPage />
    </Prefetch>
  );
}

import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Prefetch } from "@/app/trpc-server";
import { AgentsPage } from "@/components/agents/agents-page";
import type { RouteProps } from "../route-props";

export const metadata: Metadata = { title: "Agents" };

export default async function Agents({ params }: RouteProps): Promise<ReactNode> {
  const { project } = await params;
  return (
    <Prefetch queries={({ terminals }) => [terminals.list.queryOptions({ project })]}>
      <AgentsPage />
    </Prefetch>
  );
}

import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Prefetch } from "@/app/trpc-server";
import { ProjectSettingsPage } from "@/components/settings/project-settings";
import { byCursor } from "@/lib/trpc/query-client";

export const metadata: Metadata = { title: "Settings" };

export default async function Route({ params }: { params: Promise<{ project: string }> }): Promise<ReactNode> {
  const { project } = await params;
  return (
    <Prefetch
      queries={(trpc) => [
        trpc.config.get.queryOptions({ project }),
        trpc.config.history.infiniteQueryOptions({ project }, byCursor),
      ]}
    >
      <ProjectSettingsPage />
    </Prefetch>
  );
}

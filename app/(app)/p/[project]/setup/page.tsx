import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Prefetch } from "@/app/trpc-server";
import { SetupPage } from "@/components/setup/setup-page";

export const metadata: Metadata = { title: "Set-up" };

export default async function Route({ params }: { params: Promise<{ project: string }> }): Promise<ReactNode> {
  const { project } = await params;
  return (
    <Prefetch
      queries={(trpc) => [
        trpc.config.get.queryOptions({ project }),
        trpc.setup.status.queryOptions({ project }),
        trpc.projects.progress.queryOptions({ project }),
        trpc.projects.publicUrl.queryOptions(),
      ]}
    >
      <SetupPage />
    </Prefetch>
  );
}

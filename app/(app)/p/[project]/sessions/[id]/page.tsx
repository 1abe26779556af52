import type { Metadata } from "next";
import { notFound, redirect } from "next/navigation";
import type { ReactNode } from "react";
import { api, orLeave, Prefetch } from "@/app/trpc-server";
import { SessionPage } from "@/components/remediations/session-page";
import { routes } from "@/lib/routes";

export const metadata: Metadata = { title: "Session" };

export default async function Session({
  params,
}: {
  params: Promise<{ project: string; id: string }>;
}): Promise<ReactNode> {
  const { project, id } = await params;
  const session = await orLeave(api.sessions.get.query({ sessionId: id }));
  if (session.project !== project) notFound();
  const { attemptId } = session;
  if (!attemptId) redirect(routes.agent(project, id));
  return (
    <Prefetch
      queries={(trpc) => [
        trpc.remediation.getById.queryOptions({ id: attemptId, brief: true }),
        trpc.setup.status.queryOptions({ project }),
      ]}
    >
      <SessionPage sessionId={id} attemptId={attemptId} />
    </Prefetch>
  );
}

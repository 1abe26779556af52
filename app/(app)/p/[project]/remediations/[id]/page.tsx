import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { api, orLeave, Prefetch } from "@/app/trpc-server";
import { AttemptPage } from "@/components/remediations/attempt-page";

export const metadata: Metadata = { title: "Attempt" };

export default async function Attempt({
  params,
}: {
  params: Promise<{ project: string; id: string }>;
}): Promise<ReactNode> {
  const { project, id } = await params;
  const input = { id, brief: true };
  if ((await orLeave(api.remediation.getById.query(input))).project !== project) notFound();
  return (
    <Prefetch
      queries={(trpc) => [trpc.remediation.getById.queryOptions(input), trpc.setup.status.queryOptions({ project })]}
    >
      <AttemptPage id={id} />
    </Prefetch>
  );
}

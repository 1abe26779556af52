import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { api, orLeave } from "@/app/trpc-server";
import { projectName } from "@/lib/contracts/project-settings";

type Props = { params: Promise<{ project: string }>; children: ReactNode };

export default async function ProjectLayout({ params, children }: Props): Promise<ReactNode> {
  const { project } = await params;
  if (!projectName.safeParse(project).success) notFound();
  await orLeave(api.config.get.query({ project }));
  return children;
}

"use client";

import { useQuery } from "@tanstack/react-query";
import { useParams } from "next/navigation";
import { can, type Permission } from "@/lib/permissions";
import { type RouterOutputs, useTRPC } from "@/lib/trpc/client";

export type ProjectSummary = RouterOutputs["projects"]["list"][number];

/** The name of the project whose page is open. */
export function useProject(): string {
  return useParams<{ project: string }>().project;
}

/** The most recently active first. */
export function useProjects(): ProjectSummary[] {
  return useQuery(useTRPC().projects.list.queryOptions()).data ?? [];
}

export function useViewer(): RouterOutputs["access"]["me"] | undefined {
  return useQuery(useTRPC().access.me.queryOptions()).data;
}

/** Whether to offer a control. The server checks again. */
export function useCan(permission: Permission): boolean {
  const viewer = useViewer();
  return viewer !== undefined && can(viewer.grant, permission);
}

"use client";

import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { isOpen } from "@/lib/contracts/attempt";
import { useTRPC } from "@/lib/trpc/client";
import type { AttemptDetail } from "./types";

/** Looks often while the attempt runs or is being published, and now and then for a merge or a rerun after that. */
export function useAttempt(id: string): UseQueryResult<AttemptDetail, { message: string }> {
  return useQuery(
    useTRPC().remediation.getById.queryOptions(
      { id, brief: true },
      { refetchInterval: ({ state: { data } }) => (data && (isOpen(data.status) || data.publishDueAt) ? 1000 : 5000) },
    ),
  );
}

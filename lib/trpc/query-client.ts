import { QueryClient, type QueryClientConfig } from "@tanstack/react-query";
import { isTRPCClientError } from "@trpc/client";
import superjson from "superjson";

/** The HTTP status of a procedure's refusal. Undefined if the server gave no answer. */
export function statusOf(error: unknown): number | undefined {
  return isTRPCClientError(error) ? error.data?.httpStatus : undefined;
}

export function createQueryClient(caches: Omit<QueryClientConfig, "defaultOptions"> = {}): QueryClient {
  return new QueryClient({
    ...caches,
    defaultOptions: {
      queries: {
        // Long enough that what the server has just rendered is not fetched again on mount.
        staleTime: 5000,
        retry: (failures, error) => typeof window !== "undefined" && failures < 2 && (statusOf(error) ?? 500) >= 500,
        // The server may be on this machine, where being offline does not matter.
        networkMode: "always",
      },
      mutations: { networkMode: "always" },
      dehydrate: { serializeData: superjson.serialize },
      hydrate: { deserializeData: superjson.deserialize },
    },
  });
}

/** The options of an infinite query over pages of `{ items, nextCursor }`. */
export const byCursor = { getNextPageParam: <Cursor>(page: { nextCursor: Cursor }): Cursor => page.nextCursor };

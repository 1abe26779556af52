import { MutationCache, QueryCache, type QueryClient } from "@tanstack/react-query";
import { createTRPCClient, httpBatchLink, httpSubscriptionLink, splitLink, type TRPCClient } from "@trpc/client";
import superjson from "superjson";
import type { AppRouter } from "@/server/routers";
import { loginPath } from "../login-path";
import { createQueryClient, statusOf } from "./query-client";

const endpoint = { url: "/api/trpc", transformer: superjson };

async function fetchOrExplain(url: RequestInfo | URL, init?: RequestInit): Promise<Response> {
  try {
    return await fetch(url, init);
  } catch (cause) {
    throw new Error("Regreen cannot be reached. Check your connection, and that the server is running.", { cause });
  }
}

function leaveIfSignedOut(error: unknown): void {
  if (statusOf(error) === 401) location.assign(loginPath(location.pathname + location.search));
}

export function createBrowserClients(): { queryClient: QueryClient; trpcClient: TRPCClient<AppRouter> } {
  const queryClient: QueryClient = createQueryClient({
    queryCache: new QueryCache({ onError: leaveIfSignedOut }),
    // Any change may touch any view, and a refusal often means that a view was out of date.
    mutationCache: new MutationCache({ onError: leaveIfSignedOut, onSettled: () => queryClient.invalidateQueries() }),
  });
  const link = splitLink<AppRouter>({
    condition: (operation) => operation.type === "subscription",
    true: httpSubscriptionLink(endpoint),
    // Test names and patterns outgrow a URL.
    false: httpBatchLink({ ...endpoint, methodOverride: "POST", fetch: fetchOrExplain as typeof fetch }),
  });
  return { queryClient, trpcClient: createTRPCClient<AppRouter>({ links: [link] }) };
}

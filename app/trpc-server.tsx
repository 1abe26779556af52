import {
  dehydrate,
  type FetchInfiniteQueryOptions,
  type FetchQueryOptions,
  HydrationBoundary,
  type QueryKey,
} from "@tanstack/react-query";
import { createTRPCClient, type TRPCLink, unstable_localLink } from "@trpc/client";
import { experimental_createTRPCNextAppDirServer } from "@trpc/next/app-dir/server";
import { createTRPCOptionsProxy, type TRPCOptionsProxy } from "@trpc/tanstack-react-query";
import { headers } from "next/headers";
import { notFound, redirect } from "next/navigation";
import { cache, type ReactNode } from "react";
import superjson from "superjson";
import { localPath, loginPath } from "@/lib/login-path";
import { service } from "@/lib/service-handle";
import { createQueryClient, statusOf } from "@/lib/trpc/query-client";
import type { AppRouter } from "@/server/routers";

const createContext = cache(async () => service().createContext(await headers()));

function config(): { links: TRPCLink<AppRouter>[] } {
  const { router, logFailure } = service();
  return { links: [unstable_localLink({ router, createContext, transformer: superjson, onError: logFailure })] };
}

/** The router for server components, called in this process as the visitor: `api.projects.list.query()`. */
export const api = experimental_createTRPCNextAppDirServer<AppRouter>({ config });

/** Awaits a call. Without a login it leads to the login page, and for a missing thing to the not-found page. */
export async function orLeave<Data>(call: Promise<Data>): Promise<Data> {
  try {
    return await call;
  } catch (error) {
    if (statusOf(error) === 401) redirect(loginPath(localPath((await headers()).get("x-regreen-path"))));
    if (statusOf(error) === 404) notFound();
    throw error;
  }
}

type PrefetchProps = {
  /** Gives `queryOptions` or `infiniteQueryOptions`, with the same input as the client components use. */
  queries: (trpc: TRPCOptionsProxy<AppRouter>) => { queryKey: QueryKey }[];
  children: ReactNode;
};

/** Runs queries on the server, so that its children first render with data. One that fails is left to the browser. */
export async function Prefetch({ queries, children }: PrefetchProps): Promise<ReactNode> {
  const queryClient = createQueryClient();
  const trpc = createTRPCOptionsProxy<AppRouter>({ client: createTRPCClient<AppRouter>(config()), queryClient });
  await Promise.all(
    queries(trpc).map((options) =>
      "getNextPageParam" in options
        ? queryClient.prefetchInfiniteQuery(options as unknown as FetchInfiniteQueryOptions)
        : queryClient.prefetchQuery(options as FetchQueryOptions),
    ),
  );
  return <HydrationBoundary state={dehydrate(queryClient)}>{children}</HydrationBoundary>;
}

import { keepPreviousData } from "@tanstack/react-query";
import { byCursor } from "@/lib/trpc/query-client";
import { EAGER_REFRESH_MS, REFRESH_MS } from "./refresh";

type Pages = { pages: { items: unknown[] }[] } | undefined;

const hasRows = (data: Pages): boolean => Boolean(data?.pages[0]?.items.length);

/** The options of a filtered list that keeps up with new reports, and looks eagerly for the first. */
export const LIVE_LIST = {
  ...byCursor,
  placeholderData: keepPreviousData,
  refetchInterval: ({ state }: { state: { data: Pages } }): number =>
    hasRows(state.data) ? REFRESH_MS : EAGER_REFRESH_MS,
};

/** The list is empty, and no filter is to blame. */
export function isBlank(list: { data: Pages; isPlaceholderData: boolean }, filters: object[]): boolean {
  const filtered = filters.some((filter) => Object.values(filter).some(Boolean));
  return !filtered && !list.isPlaceholderData && list.data !== undefined && !hasRows(list.data);
}

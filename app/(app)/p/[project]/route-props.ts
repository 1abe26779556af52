import type { SearchParams } from "nuqs/server";

export type RouteProps<Segment extends string = never> = {
  params: Promise<Record<"project" | Segment, string>>;
  searchParams: Promise<SearchParams>;
};

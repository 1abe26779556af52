import type { RouterOutputs } from "@/lib/trpc/client";

export type Overview = RouterOutputs["evidence"]["get"];
export type Recorded = NonNullable<Overview["evidence"]>;

"use client";

import { useInfiniteQuery } from "@tanstack/react-query";
import type { ComponentProps, ReactNode } from "react";
import { AttemptsTable } from "@/components/remediations/attempts-table";
import { Card } from "@/components/ui";
import { type RouterInputs, useTRPC } from "@/lib/trpc/client";
import { byCursor } from "@/lib/trpc/query-client";
import { attemptsOf } from "./queries";
import { REFRESH_MS } from "./refresh";

type Props = Pick<ComponentProps<typeof AttemptsTable>, "layout"> & {
  title: string;
  filter: NonNullable<Exclude<RouterInputs["remediation"]["list"], void>>;
  /** What to say when there is none. Without it the card is left out. */
  none?: string;
};

export function Quiet({ children }: { children: ReactNode }): ReactNode {
  return <p className="px-4 py-5 text-center text-muted">{children}</p>;
}

export function AttemptsCard({ title, filter, layout, none }: Props): ReactNode {
  const attempts = useInfiniteQuery(
    useTRPC().remediation.list.infiniteQueryOptions(attemptsOf(filter), {
      ...byCursor,
      refetchInterval: REFRESH_MS / 2,
    }),
  );
  if (!none && !attempts.data?.pages[0]?.items.length) return null;
  return (
    <Card flush title={title}>
      <AttemptsTable label={title} layout={layout} query={attempts} empty={<Quiet>{none}</Quiet>} />
    </Card>
  );
}

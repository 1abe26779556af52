import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Prefetch } from "@/app/trpc-server";
import { TokensPage } from "@/components/access/tokens-page";

export const metadata: Metadata = { title: "Tokens" };

export default function Route(): ReactNode {
  return (
    <Prefetch queries={(trpc) => [trpc.access.tokens.queryOptions()]}>
      <TokensPage />
    </Prefetch>
  );
}

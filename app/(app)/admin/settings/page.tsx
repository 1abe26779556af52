import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Prefetch } from "@/app/trpc-server";
import { ServerSettingsPage } from "@/components/settings/server-settings";
import { byCursor } from "@/lib/trpc/query-client";

export const metadata: Metadata = { title: "Server settings" };

export default function Route(): ReactNode {
  return (
    <Prefetch
      queries={(trpc) => [
        trpc.config.getServer.queryOptions(),
        trpc.config.serverHistory.infiniteQueryOptions({}, byCursor),
      ]}
    >
      <ServerSettingsPage />
    </Prefetch>
  );
}

import type { ReactNode } from "react";
import { AppShell } from "@/components/shell/app-shell";
import { api, orLeave, Prefetch } from "../trpc-server";

export default async function SignedInLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  await orLeave(api.access.me.query());
  return (
    <Prefetch
      queries={(trpc) => [
        trpc.access.me.queryOptions(),
        trpc.projects.list.queryOptions(),
        trpc.projects.openAlerts.queryOptions(),
      ]}
    >
      <AppShell>{children}</AppShell>
    </Prefetch>
  );
}

import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Prefetch } from "@/app/trpc-server";
import { PeoplePage } from "@/components/access/people-page";

export const metadata: Metadata = { title: "People" };

export default function Route(): ReactNode {
  return (
    <Prefetch queries={(trpc) => [trpc.access.users.queryOptions(), trpc.access.invites.queryOptions()]}>
      <PeoplePage />
    </Prefetch>
  );
}

import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Prefetch } from "@/app/trpc-server";
import { HealthPage } from "@/components/health/health-page";
import { FAILED_INPUT, PAGING, QUEUE_INPUT } from "@/components/health/queries";

export const metadata: Metadata = { title: "Health" };

export default function Health(): ReactNode {
  return (
    <Prefetch
      queries={(trpc) => [
        trpc.health.get.queryOptions(),
        trpc.health.alerts.queryOptions(),
        trpc.rateLimiter.global.queryOptions(),
        trpc.notifier.queue.infiniteQueryOptions(QUEUE_INPUT, PAGING),
        trpc.notifier.list.infiniteQueryOptions(FAILED_INPUT, PAGING),
        trpc.setup.runners.queryOptions(),
      ]}
    >
      <HealthPage />
    </Prefetch>
  );
}

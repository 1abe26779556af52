import type { Metadata } from "next";
import type { ReactNode } from "react";
import { MetricsPage } from "@/components/metrics/metrics-page";

export const metadata: Metadata = { title: "Metrics" };

/** Nothing is prefetched: every figure depends on the viewer's time zone. */
export default function Metrics(): ReactNode {
  return <MetricsPage />;
}

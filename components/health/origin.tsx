import Link from "next/link";
import type { ReactNode } from "react";
import { routes } from "@/lib/routes";
import type { Queued } from "./looks";

/** Where a notification came from, as a link to its report. */
export function Origin({ of }: { of: Pick<Queued, "project" | "workflow" | "branch" | "reportId"> }): ReactNode {
  return (
    <Link href={routes.report(of.project, of.reportId)} prefetch={false} data-row-link className="link block truncate">
      {of.project} · {of.workflow} · <span className="font-mono text-xs">{of.branch}</span>
    </Link>
  );
}

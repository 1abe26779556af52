"use client";

import Link from "next/link";
import type { ReactNode } from "react";
import type { TestRun } from "@/components/reports/types";
import { useProject } from "@/components/shell/hooks";
import { cn, OUTCOMES, Time, Tooltip } from "@/components/ui";
import type { Outcome } from "@/lib/contracts/results";
import { shortCommit } from "@/lib/format";
import { routes } from "@/lib/routes";

// Each has a height of its own, so the strip reads without colour.
const BARS: Record<Outcome, string> = {
  failed: "h-6 bg-chart-failed",
  flaky: "h-4.5 bg-chart-flaky",
  passed: "h-3 bg-chart-passed",
  skipped: "h-1 bg-chart-skipped",
};

export function hrefOfRun(project: string, { failureId, reportId }: TestRun): string {
  return failureId ? routes.failure(project, failureId) : routes.report(project, reportId);
}

/** Takes runs newest first and draws them oldest first. Each leads to its failure, or else to its report. */
export function RunStrip({ label, runs }: { label: string; runs: TestRun[] }): ReactNode {
  const project = useProject();
  return (
    <ol aria-label={label} className="flex min-w-0 gap-0.5">
      {runs.toReversed().map((run, index) => {
        const what = `${OUTCOMES[run.outcome].label} on ${run.branch}${run.commit ? ` at ${shortCommit(run.commit)}` : ""}`;
        const tip = (
          <>
            {what}, <Time value={run.startedAt} />
          </>
        );
        return (
          <li key={index} className="w-2.5 min-w-0">
            <Tooltip content={tip}>
              <Link
                href={hrefOfRun(project, run)}
                prefetch={false}
                aria-label={what}
                className="flex h-6 items-end rounded-xs hover:opacity-70"
              >
                <span className={cn("w-full rounded-xs", BARS[run.outcome])} />
              </Link>
            </Tooltip>
          </li>
        );
      })}
    </ol>
  );
}

import type { ReactNode } from "react";
import { KNOWN } from "@/components/reports/looks";
import { StatusBadge } from "@/components/ui";
import { formatNumber, plural } from "@/lib/format";

export const summaryOf = ({ summary }: { summary: string }): string => summary || "No error message";

/** "12 tests", or "12+ tests" where only the latest failures were counted. */
export function atLeast(count: number, what: string, capped: boolean): string {
  return capped ? `${formatNumber(count)}+ ${what}s` : plural(count, what);
}

export function CauseLabel(cause: { summary: string; known: boolean; note?: string }): ReactNode {
  return (
    <>
      <span className="flex items-center gap-2">
        <code className="truncate leading-5">{summaryOf(cause)}</code>
        {cause.known && <StatusBadge look={KNOWN} />}
      </span>
      {cause.note && <span className="block truncate text-xs text-muted">{cause.note}</span>}
    </>
  );
}

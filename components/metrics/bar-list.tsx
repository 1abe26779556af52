import Link from "next/link";
import type { ReactNode } from "react";
import { cn } from "@/components/ui";
import { formatNumber, NO_DATA } from "@/lib/format";

export interface BarRow {
  label: string;
  detail?: string;
  count: number;
  href: string;
  /** A background class. Without one the row has no bar, and does not set the scale. */
  color?: string;
}

/** Bars that lie under their labels, for labels too long for an axis. */
export function BarList({ rows }: { rows: BarRow[] }): ReactNode {
  const most = Math.max(1, ...rows.map(({ count, color }) => (color ? count : 0)));
  if (rows.length === 0) return <p className="px-4 py-8 text-center text-muted">{NO_DATA}</p>;
  return (
    <ul className="p-2">
      {rows.map(({ label, detail, count, href, color }) => (
        <li key={href}>
          <Link href={href} prefetch={false} className="block rounded-md px-2 py-1.5 hover:bg-subtle">
            <span className="flex items-baseline gap-3">
              <span className="min-w-0 flex-1 truncate" title={label.slice(0, 500)}>
                {label}
              </span>{" "}
              {detail && <span className="max-w-3/5 text-right text-xs text-muted">{detail}</span>}{" "}
              <span className="min-w-6 shrink-0 text-right font-medium">{formatNumber(count)}</span>
            </span>
            {color && (
              <span className="mt-1 block h-1.5 overflow-clip rounded-full bg-hover">
                <span
                  className={cn("block h-full rounded-full", color)}
                  style={{ width: `${(100 * count) / most}%` }}
                />
              </span>
            )}
          </Link>
        </li>
      ))}
    </ul>
  );
}

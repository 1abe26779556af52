"use client";

import Link from "next/link";
import type { ReactNode } from "react";
import { Bar, BarChart, type BarShapeProps, CartesianGrid, Tooltip, XAxis, YAxis } from "recharts";

export interface ChartColumn {
  label: string;
  /** Null for no data, which draws nothing; zero draws a sliver. */
  value: number | null;
  /** How much of the value is drawn green, if not all. */
  part?: number;
  /** The whole figure in words, with its counts. */
  text: string;
  href: string;
}

const DAYS = new Intl.DateTimeFormat("en-US", { month: "short", day: "numeric", timeZone: "UTC" });
export const dayLabel = (day: string): string => DAYS.format(new Date(day));

const TICK = { fill: "var(--muted)", fontSize: 11 };
const SLIVER_PX = 2;

/** A real link, so that a bar works by keyboard and opens in a new tab. The whole height of its column is the target. */
function LinkedBar({ x, y, width, height, background, payload }: BarShapeProps): ReactNode {
  const { label, value, part, text, href } = payload as ChartColumn;
  if (value === null) return null;
  const [base, drawn] = [y + height, Math.max(height, SLIVER_PX)];
  const green = value === 0 ? 0 : (drawn * (part ?? value)) / value;
  return (
    <Link href={href} prefetch={false} aria-label={`${label}: ${text}`} className="hover:opacity-80">
      <rect x={x} y={background?.y ?? y} width={width} height={background?.height ?? height} fill="transparent" />
      <rect
        x={x}
        y={base - drawn}
        width={width}
        height={drawn - green}
        fill={value === 0 ? "var(--chart-failed)" : "var(--chart-skipped)"}
      />
      <rect x={x} y={base - green} width={width} height={green} fill="var(--chart-passed)" />
    </Link>
  );
}

export function ColumnChart({ columns, percent }: { columns: ChartColumn[]; percent?: boolean }): ReactNode {
  // Recharts finds a column by its category, and two days a year apart share a label.
  const data = columns.map((column, place) => ({ ...column, place }));
  return (
    <BarChart responsive data={data} accessibilityLayer={false} className="h-52 w-full" margin={{ top: 8, right: 8 }}>
      <CartesianGrid vertical={false} stroke="var(--border)" />
      <XAxis
        dataKey="place"
        tickFormatter={(place: number) => columns[place]?.label ?? ""}
        tick={TICK}
        tickLine={false}
        minTickGap={16}
        stroke="var(--border-strong)"
      />
      <YAxis
        {...(percent && { domain: [0, 100], unit: "%" })}
        allowDecimals={false}
        width={42}
        tick={TICK}
        tickLine={false}
        axisLine={false}
      />
      <Tooltip
        filterNull={false}
        isAnimationActive={false}
        cursor={{ fill: "var(--hover)" }}
        content={({ label }) => (
          <div className="rounded-md border bg-surface px-2.5 py-1.5 text-xs shadow-md">
            <p className="font-medium">{columns[Number(label)]?.label}</p>
            {columns[Number(label)]?.text}
          </div>
        )}
      />
      <Bar dataKey="value" maxBarSize={44} isAnimationActive={false} shape={LinkedBar} />
    </BarChart>
  );
}

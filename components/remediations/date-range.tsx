"use client";

import type { ReactNode } from "react";
import { Input } from "@/components/ui";
import { day } from "@/lib/contracts/insights";

type Days = { from: string | null; to: string | null };

export function DateRange({ from, to, onChange }: Days & { onChange: (days: Days) => void }): ReactNode {
  const read = (text: string): string | null => day.safeParse(text).data ?? null;
  return (
    <span className="flex items-center gap-1.5 text-muted">
      <Input
        type="date"
        aria-label="From"
        className="w-34"
        max="9999-12-31"
        value={from ?? ""}
        onChange={({ target }) => onChange({ from: read(target.value), to })}
      />
      to
      <Input
        type="date"
        aria-label="To"
        className="w-34"
        max="9999-12-31"
        value={to ?? ""}
        onChange={({ target }) => onChange({ from, to: read(target.value) })}
      />
    </span>
  );
}

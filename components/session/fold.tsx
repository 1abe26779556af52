"use client";

import { ChevronRight } from "lucide-react";
import { type ComponentProps, type ReactNode, useState } from "react";

/** One line that opens. What it holds is only rendered while open, since a transcript can hold megabytes. */
export function Fold({ summary, children, ...rest }: ComponentProps<"details"> & { summary: ReactNode }): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <details {...rest} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary className="flex h-7 list-none items-center gap-1.5 rounded-md px-1 text-xs text-muted hover:bg-hover">
        <ChevronRight className={open ? "size-3.5 rotate-90" : "size-3.5"} />
        {summary}
      </summary>
      {open && <div className="flex flex-col gap-1.5 pt-1 pb-2 pl-6">{children}</div>}
    </details>
  );
}

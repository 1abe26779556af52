import type { ReactNode } from "react";
import { cn } from "@/components/ui";

export function Logo({ className }: { className?: string }): ReactNode {
  return (
    <svg
      aria-hidden
      viewBox="0 0 24 24"
      strokeWidth={2}
      strokeLinecap="round"
      strokeLinejoin="round"
      className={cn("size-5 shrink-0 fill-none stroke-on-accent", className)}
    >
      <rect width={24} height={24} rx={6} className="fill-accent stroke-none" />
      <path d="M18.5 12.5a6.5 6.5 0 1 1-4.5-6.2" />
      <path d="m9.5 11.5 2.5 2.5 6.5-7" />
    </svg>
  );
}

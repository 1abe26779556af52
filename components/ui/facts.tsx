import Link from "next/link";
import type { ReactNode } from "react";
import { cn } from "./cn";
import { type Tone, TONE_TEXT } from "./tone";

/** Labels beside their values. A fact whose value is null, undefined or false is left out. */
export function Facts({ facts, className }: { facts: Record<string, ReactNode>; className?: string }): ReactNode {
  const known = Object.entries(facts).filter(([, value]) => value != null && value !== false);
  return (
    <dl className={cn("grid grid-cols-[fit-content(45%)_minmax(0,1fr)] gap-x-6 gap-y-1.5", className)}>
      {known.map(([label, value]) => (
        <div key={label} className="contents">
          <dt className="wrap-normal text-muted">{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

type StatProps = { label: string; value: ReactNode; detail?: ReactNode; tone?: Tone; href?: string };

/** One headline figure. With `href` it leads to the rows behind it. */
export function Stat({ label, value, detail, tone, href }: StatProps): ReactNode {
  const box = "block min-w-0 rounded-lg border bg-surface px-4 py-3 shadow-xs";
  const content = (
    <>
      <div className="text-xs font-medium text-muted">{label}</div>
      <div className={cn("mt-1 text-xl font-semibold tracking-tight", tone && TONE_TEXT[tone])}>{value}</div>
      {detail && <div className="mt-0.5 text-xs text-muted">{detail}</div>}
    </>
  );
  if (!href) return <div className={box}>{content}</div>;
  return (
    <Link href={href} className={cn(box, "transition-colors hover:border-border-strong")}>
      {content}
    </Link>
  );
}

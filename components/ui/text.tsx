import { ArrowUpRight } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { cn } from "./cn";

/** A command, variable or value within a sentence. */
export function Code({ className, ...rest }: ComponentProps<"code">): ReactNode {
  return <code className={cn("rounded bg-foreground/6 px-1 py-px text-foreground", className)} {...rest} />;
}

export function Kbd({ className, ...rest }: ComponentProps<"kbd">): ReactNode {
  return (
    <kbd
      className={cn("inline-block min-w-4.5 rounded border bg-subtle px-1 text-center leading-4 text-muted", className)}
      {...rest}
    />
  );
}

/** A link to an address that came from outside. Anything but http(s) is shown as text. */
export function ExternalLink({ href, children }: { href: string; children: ReactNode }): ReactNode {
  if (!/^https?:\/\//i.test(href)) return <span>{children}</span>;
  return (
    <a href={href} target="_blank" rel="noreferrer" className="link relative">
      {children}
      <ArrowUpRight className="ml-0.5 inline size-3" />
    </a>
  );
}

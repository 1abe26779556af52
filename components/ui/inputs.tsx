"use client";

import { ChevronDown } from "lucide-react";
import { Switch as RadixSwitch } from "radix-ui";
import type { ComponentProps, ReactNode } from "react";
import { cn } from "./cn";
import { useFieldControl } from "./field";

const CONTROL = cn(
  "w-full min-w-0 rounded-md border border-border-strong/80 bg-surface px-2.5 text-foreground shadow-xs",
  "placeholder:text-muted/80 focus-visible:-outline-offset-1 disabled:bg-subtle disabled:text-muted",
  "aria-invalid:border-danger aria-invalid:outline-danger",
);

export function Input({ className, ...rest }: ComponentProps<"input">): ReactNode {
  return <input {...useFieldControl()} className={cn(CONTROL, "h-8", className)} {...rest} />;
}

export function Textarea({ className, ...rest }: ComponentProps<"textarea">): ReactNode {
  return <textarea rows={3} {...useFieldControl()} className={cn(CONTROL, "block py-1.5", className)} {...rest} />;
}

/** The browser's own select, which works best on a phone. Its children are `<option>`s. */
export function Select({ className, ...rest }: ComponentProps<"select">): ReactNode {
  return (
    <span className={cn("relative inline-flex max-w-full min-w-0 items-center", className)}>
      <select {...useFieldControl()} className={cn(CONTROL, "h-8 appearance-none truncate pr-7")} {...rest} />
      <ChevronDown className="pointer-events-none absolute right-2 z-2 size-3.5 text-muted" />
    </span>
  );
}

export function Checkbox({ className, ...rest }: ComponentProps<"input">): ReactNode {
  return <input type="checkbox" className={cn("size-3.5 shrink-0 accent-accent", className)} {...rest} />;
}

export function Switch({ className, ...rest }: ComponentProps<typeof RadixSwitch.Root>): ReactNode {
  return (
    <RadixSwitch.Root
      {...useFieldControl()}
      className={cn(
        "inline-flex h-4.5 w-8 shrink-0 items-center rounded-full bg-muted/60 p-0.5 transition-colors",
        "disabled:opacity-50 data-[state=checked]:bg-accent",
        className,
      )}
      {...rest}
    >
      <RadixSwitch.Thumb className="size-3.5 rounded-full bg-surface shadow-sm transition-transform data-[state=checked]:translate-x-3.5" />
    </RadixSwitch.Root>
  );
}

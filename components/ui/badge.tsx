import type { LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { cn } from "./cn";
import { type Tone, TONE_FILL, TONE_TEXT } from "./tone";

type BadgeProps = ComponentProps<"span"> & { tone?: Tone; icon?: LucideIcon };

export function Badge({ tone = "neutral", icon: Icon, className, children, ...rest }: BadgeProps): ReactNode {
  return (
    <span
      className={cn(
        "inline-flex h-5 w-fit max-w-full shrink-0 items-center gap-1 rounded-md border px-1.5 align-middle text-xs font-medium",
        TONE_FILL[tone],
        TONE_TEXT[tone],
        className,
      )}
      {...rest}
    >
      {Icon && <Icon className="size-3 stroke-2" />}
      <span className="truncate">{children}</span>
    </span>
  );
}

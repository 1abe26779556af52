import { CircleAlert, CircleCheck, Info, type LucideIcon, Shuffle, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { cn } from "./cn";
import { type Tone, TONE_FILL, TONE_TEXT } from "./tone";

const ICONS: Record<Tone, LucideIcon> = {
  neutral: Info,
  info: Info,
  success: CircleCheck,
  warning: TriangleAlert,
  danger: CircleAlert,
  flaky: Shuffle,
};

type NoticeProps = { tone?: Tone; title?: ReactNode; action?: ReactNode; className?: string; children?: ReactNode };

export function Notice({ tone = "info", title, action, className, children }: NoticeProps): ReactNode {
  const Icon = ICONS[tone];
  return (
    <div
      role={tone === "danger" ? "alert" : "status"}
      className={cn(
        "flex flex-wrap items-center gap-x-4 gap-y-2 rounded-lg border px-3 py-2",
        TONE_FILL[tone],
        className,
      )}
    >
      <div className="flex min-w-0 flex-1 basis-56 gap-2.5">
        <Icon className={cn("mt-0.5", TONE_TEXT[tone])} />
        <div className="min-w-0 flex-1">
          {title && <p className="font-medium">{title}</p>}
          {children}
        </div>
      </div>
      {action}
    </div>
  );
}

/** A mutation's error, or nothing while it has none. */
export function ErrorNotice({ error }: { error: { message: string } | null | undefined }): ReactNode {
  if (!error) return null;
  return (
    <Notice tone="danger">
      <p className="line-clamp-12 whitespace-pre-line">{error.message}</p>
    </Notice>
  );
}

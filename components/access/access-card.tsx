import type { ReactNode } from "react";
import { Logo } from "@/components/shell/logo";

type AccessCardProps = { title: string; description: ReactNode; footer?: ReactNode; children?: ReactNode };

/** The frame of the pages that need no login. */
export function AccessCard({ title, description, footer, children }: AccessCardProps): ReactNode {
  return (
    <main className="mx-auto flex w-full max-w-sm flex-col gap-5 px-4 pt-[12vh] pb-10">
      <div className="flex flex-col items-center gap-1 text-center">
        <Logo className="mb-3 size-10" />
        <h1 className="text-xl font-semibold tracking-tight">{title}</h1>
        <p className="text-muted">{description}</p>
      </div>
      {children && <div className="flex flex-col gap-4 rounded-xl border bg-surface p-5 shadow-sm">{children}</div>}
      {footer && <p className="text-center text-xs leading-5 text-muted">{footer}</p>}
    </main>
  );
}

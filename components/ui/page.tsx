import { ChevronLeft } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { cn } from "./cn";

/** The column that a page's header and sections stack in. `narrow` suits forms and prose. */
export function Page({ narrow, children }: { narrow?: boolean; children: ReactNode }): ReactNode {
  return (
    <div className={cn("mx-auto flex w-full flex-col gap-4 px-4 py-5 sm:px-6", narrow ? "max-w-4xl" : "max-w-352")}>
      {children}
    </div>
  );
}

type PageHeaderProps = {
  title: ReactNode;
  /** Badges beside the title. */
  status?: ReactNode;
  description?: ReactNode;
  actions?: ReactNode;
  back?: { href: string; label: string };
};

export function PageHeader({ title, status, description, actions, back }: PageHeaderProps): ReactNode {
  return (
    <header className="flex flex-col gap-1.5">
      {back && (
        <Link
          href={back.href}
          className="-ml-1 flex w-fit items-center gap-0.5 rounded text-muted hover:text-foreground"
        >
          <ChevronLeft className="size-3.5" />
          {back.label}
        </Link>
      )}
      <div className="flex flex-wrap items-start gap-x-6 gap-y-3">
        <div className="min-w-0 flex-1 basis-72">
          <div className="flex flex-wrap items-center gap-x-2.5 gap-y-1">
            <h1 className="line-clamp-3 text-lg font-semibold tracking-tight">{title}</h1>
            {status}
          </div>
          {description && <div className="mt-0.5 text-muted">{description}</div>}
        </div>
        {actions && <div className="flex max-w-full flex-wrap items-center gap-2">{actions}</div>}
      </div>
    </header>
  );
}

/** A wrapping row of filters or buttons. */
export function Toolbar({ className, children }: { className?: string; children: ReactNode }): ReactNode {
  return <div className={cn("flex flex-wrap items-center gap-2", className)}>{children}</div>;
}

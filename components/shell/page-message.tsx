import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { LinkButton, Toolbar } from "@/components/ui";

type PageMessageProps = { icon: LucideIcon; title: string; description: ReactNode; children?: ReactNode };

/** Stands in for a page that cannot be shown. */
export function PageMessage({ icon: Icon, title, description, children }: PageMessageProps): ReactNode {
  return (
    <div className="mx-auto flex max-w-md flex-col items-center gap-2 px-4 pt-[20vh] text-center">
      <span className="mb-1 grid size-10 place-items-center rounded-lg border bg-subtle text-muted">
        <Icon />
      </span>
      <h1 className="text-lg font-semibold tracking-tight">{title}</h1>
      <p className="text-muted">{description}</p>
      <Toolbar className="mt-2">
        {children}
        <LinkButton href="/" prefetch={false}>
          Go to Home
        </LinkButton>
      </Toolbar>
    </div>
  );
}

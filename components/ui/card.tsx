import type { ComponentProps, ReactNode } from "react";
import { cn } from "./cn";

type CardProps = Omit<ComponentProps<"section">, "title"> & {
  title?: ReactNode;
  description?: ReactNode;
  actions?: ReactNode;
  /** No padding, for a table or list that runs from edge to edge. */
  flush?: boolean;
  footer?: ReactNode;
};

export function Card({
  title,
  description,
  actions,
  flush,
  footer,
  className,
  children,
  ...rest
}: CardProps): ReactNode {
  return (
    <section
      aria-label={typeof title === "string" ? title : undefined}
      className={cn("min-w-0 overflow-clip rounded-lg border bg-surface shadow-xs", className)}
      {...rest}
    >
      {title && (
        <div className="flex min-h-11 flex-wrap items-center gap-x-4 gap-y-2 border-b px-4 py-2">
          <div className="min-w-0 flex-1 basis-40">
            <h2 className="font-semibold">{title}</h2>
            {description && <p className="text-xs leading-4.5 text-muted">{description}</p>}
          </div>
          {actions && <div className="flex max-w-full flex-wrap items-center gap-2">{actions}</div>}
        </div>
      )}
      {flush ? children : <div className="flex flex-col gap-3 p-4">{children}</div>}
      {footer && <div className="flex flex-wrap items-center gap-2 border-t bg-subtle px-4 py-2.5">{footer}</div>}
    </section>
  );
}

import { CircleAlert, Inbox, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "./button";
import { cn } from "./cn";
import { type Tone, TONE_FILL, TONE_TEXT } from "./tone";

type EmptyStateProps = {
  icon?: LucideIcon;
  tone?: Tone;
  title: string;
  description?: ReactNode;
  /** What to do next: a button, or a command to copy. */
  children?: ReactNode;
  className?: string;
};

export function EmptyState(props: EmptyStateProps): ReactNode {
  const { icon: Icon = Inbox, tone = "neutral", title, description, children, className } = props;
  return (
    <div className={cn("flex flex-col items-center px-4 py-10 text-center", className)}>
      <span className={cn("mb-3 grid size-9 place-items-center rounded-lg border", TONE_FILL[tone], TONE_TEXT[tone])}>
        <Icon />
      </span>
      <p className="font-medium">{title}</p>
      {description && <div className="mt-1 max-w-md text-muted">{description}</div>}
      {children && <div className="mt-4 flex w-full max-w-2xl flex-col items-center gap-3 text-left">{children}</div>}
    </div>
  );
}

export function LoadingState({ rows = 4 }: { rows?: number }): ReactNode {
  return (
    <div role="status" aria-label="Loading" className="flex animate-pulse flex-col gap-4 p-4">
      {Array.from({ length: rows }, (_, row) => (
        <div key={row} className="h-4 rounded bg-hover odd:w-11/12 even:w-2/3" />
      ))}
    </div>
  );
}

export function ErrorState({ error, onRetry }: { error: { message: string }; onRetry?: () => void }): ReactNode {
  return (
    <div role="alert">
      <EmptyState icon={CircleAlert} tone="danger" title="This could not be loaded" description={error.message}>
        {onRetry && <Button onClick={onRetry}>Try again</Button>}
      </EmptyState>
    </div>
  );
}

type QueryStateProps<Data> = {
  query: { data: Data | undefined; error: { message: string } | null; refetch: () => unknown };
  /** Shown in place of the children when `isEmpty` holds: by default, for an empty array. */
  empty?: ReactNode;
  isEmpty?: (data: Data) => boolean;
  children: (data: Data) => ReactNode;
};

/** Picks among loading, error, empty and the data. Data already shown outlasts a failed refresh. */
export function QueryState<Data>({ query, empty, isEmpty = isEmptyArray, children }: QueryStateProps<Data>): ReactNode {
  if (query.data !== undefined) return empty && isEmpty(query.data) ? empty : children(query.data);
  return query.error ? <ErrorState error={query.error} onRetry={() => query.refetch()} /> : <LoadingState />;
}

function isEmptyArray(data: unknown): boolean {
  return Array.isArray(data) && data.length === 0;
}

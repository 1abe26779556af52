"use client";

import Link from "next/link";
import type { MouseEvent, ReactNode } from "react";
import { Button } from "./button";
import { cn } from "./cn";
import { QueryState } from "./states";
import { usePreference } from "./use-preference";

export type Column<Row> = {
  header: string;
  cell: (row: Row) => ReactNode;
  /** A width class such as `w-28`. Columns without one share the rest; give at least one none. */
  width?: string;
  align?: "right";
  /** Left out on screens narrower than this. */
  hideBelow?: keyof typeof HIDDEN;
  /** Lets the cell run over several lines instead of being cut. */
  wrap?: boolean;
  /** Holds the row's link. By default the first column without a width does. */
  link?: boolean;
  /** Keeps the header for screen readers only. */
  hideHeader?: boolean;
};

const HIDDEN = { sm: "max-sm:hidden", md: "max-md:hidden", lg: "max-lg:hidden", xl: "max-xl:hidden" };

type TableProps<Row> = {
  label: string;
  columns: readonly Column<Row>[];
  rowKey: (row: Row) => string | number;
  /** Makes the whole row a link, which `j` and `k` reach. */
  rowHref?: (row: Row) => string;
  empty?: ReactNode;
};

function cellClass<Row>({ align, hideBelow }: Column<Row>): string {
  return cn("px-2 text-left first:pl-4 last:pr-4", align && "text-right", hideBelow && HIDDEN[hideBelow]);
}

/** Badges and times lie above the row's link so that their tooltips work. A click on one still opens the row. */
function followRowLink({ target, currentTarget: row }: MouseEvent<HTMLElement>): void {
  if (target instanceof Element && row.contains(target) && !target.closest("a, button, input, select, label")) {
    row.querySelector<HTMLElement>("[data-row-link]")?.click();
  }
}

/** Goes in a flush Card. Its layout is fixed, so no text can widen it. */
export function DataTable<Row>(props: TableProps<Row> & { rows: readonly Row[] }): ReactNode {
  const { label, columns, rows, rowKey, rowHref, empty } = props;
  const [roomy] = usePreference("roomy-rows");
  if (rows.length === 0 && empty) return empty;
  const linked = columns.find((column) => column.link) ?? columns.find((column) => !column.width) ?? columns[0];
  return (
    <table aria-label={label} className="w-full table-fixed">
      <thead>
        <tr className="h-8 bg-subtle text-xs text-muted">
          {columns.map((column) => (
            <th key={column.header} scope="col" className={cn(cellClass(column), "truncate font-medium", column.width)}>
              <span className={cn(column.hideHeader && "sr-only")}>{column.header}</span>
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr
            key={rowKey(row)}
            onClick={followRowLink}
            className={cn(
              "relative border-t -outline-offset-2 outline-accent has-[[data-row-link]:focus-visible]:outline-2",
              // Other links and controls in the row must lie above the row's own link.
              "[&_:is(a:not([data-row-link]),button,input,select)]:relative [&_:is(a:not([data-row-link]),button,input,select)]:z-1",
              rowHref && "cursor-pointer hover:bg-subtle",
              roomy ? "h-11" : "h-8",
            )}
          >
            {columns.map((column) => (
              <td key={column.header} className={cn(cellClass(column), column.wrap ? "py-1.5" : "truncate")}>
                {rowHref && column === linked ? (
                  <Link
                    href={rowHref(row)}
                    prefetch={false}
                    data-row-link
                    className="outline-none after:absolute after:inset-0"
                  >
                    {column.cell(row)}
                  </Link>
                ) : (
                  column.cell(row)
                )}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

type PagedQuery<Row> = {
  data: { pages: { items: readonly Row[] }[] } | undefined;
  error: { message: string } | null;
  hasNextPage: boolean;
  isFetchingNextPage: boolean;
  isFetchNextPageError: boolean;
  fetchNextPage: () => unknown;
  refetch: () => unknown;
};

/** The table for an infinite query whose pages are `{ items, nextCursor }`, with its loading and error states. */
export function PagedTable<Row>({ query, ...table }: TableProps<Row> & { query: PagedQuery<Row> }): ReactNode {
  return (
    <QueryState query={query}>
      {({ pages }) => (
        <>
          <DataTable {...table} rows={pages.flatMap((page) => page.items)} />
          {query.hasNextPage && (
            <div className="flex items-center justify-center gap-3 border-t p-2">
              {query.isFetchNextPageError && (
                <span role="alert" className="text-danger">
                  {query.error?.message}
                </span>
              )}
              <Button size="sm" pending={query.isFetchingNextPage} onClick={() => query.fetchNextPage()}>
                Show more
              </Button>
            </div>
          )}
        </>
      )}
    </QueryState>
  );
}

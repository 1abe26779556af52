import type { ComponentProps, ReactNode } from "react";
import { QUARANTINED } from "@/components/reports/looks";
import type { Dashboard } from "@/components/reports/types";
import { type Column, type DataTable, StatusBadge } from "@/components/ui";
import { formatPercent } from "@/lib/format";
import { routes } from "@/lib/routes";
import { describeRecord } from "./describe-record";
import { TestName } from "./test-name";

type TestRow = Dashboard["tests"]["items"][number];

function Test(row: TestRow): ReactNode {
  return (
    <>
      <span className="flex items-center gap-2">
        <span className="truncate">
          <TestName {...row} />
        </span>
        {row.quarantined && <StatusBadge look={QUARANTINED} />}
      </span>
      <span className="block text-xs text-muted md:hidden">{describeRecord(row.record)}</span>
    </>
  );
}

function Share({ record: { runs, failed, flaky } }: TestRow): ReactNode {
  if (runs === 0) return null;
  const width = (count: number): { width: string } => ({ width: `${(count / runs) * 100}%` });
  return (
    <span className="flex items-center justify-end gap-2">
      <span aria-hidden className="flex h-1.5 w-20 overflow-hidden rounded-full bg-hover">
        <span className="bg-chart-failed" style={width(failed)} />
        <span className="bg-chart-flaky" style={width(flaky)} />
      </span>
      <span className="w-11 text-muted">{formatPercent(((failed + flaky) / runs) * 100)}</span>
    </span>
  );
}

const columns: Column<TestRow>[] = [
  { header: "Test", wrap: true, cell: Test },
  {
    header: "Recent runs",
    width: "w-66",
    hideBelow: "md",
    cell: (row) => <span className="text-muted">{describeRecord(row.record)}</span>,
  },
  { header: "Failed or flaked", width: "w-40", align: "right", hideBelow: "lg", cell: Share },
];

type Table = Pick<ComponentProps<typeof DataTable<TestRow>>, "columns" | "rowKey" | "rowHref">;

export const testsTable = (project: string): Table => ({
  columns,
  rowKey: ({ testNumber }: TestRow) => testNumber,
  rowHref: ({ testNumber }: TestRow) => routes.test(project, testNumber),
});

import { useQuery } from "@tanstack/react-query";
import { ArrowRight } from "lucide-react";
import type { ReactNode } from "react";
import { useProject } from "@/components/shell/hooks";
import {
  Button,
  Card,
  type Column,
  DataTable,
  DecisionBadge,
  Dialog,
  DialogActions,
  QueryState,
  Time,
} from "@/components/ui";
import { PROJECT_SETTINGS } from "@/lib/contracts/project-settings";
import { formatNumber, plural } from "@/lib/format";
import { changesBetween } from "@/lib/setting-changes";
import { type RouterOutputs, useTRPC } from "@/lib/trpc/client";
import { ChangeList } from "./change-list";
import type { Values } from "./use-draft";

type Preview = RouterOutputs["triage"]["preview"];

const COLUMNS: Column<Preview["changed"][number]>[] = [
  {
    header: "Run",
    width: "w-26",
    hideBelow: "sm",
    cell: (row) => <Time value={row.startedAt} className="text-muted" />,
  },
  { header: "Branch", width: "w-24 sm:w-32", cell: (row) => <code>{row.branch}</code> },
  {
    header: "Decision",
    wrap: true,
    cell: ({ before, after }) => (
      <>
        <span className="flex flex-wrap items-center gap-1.5">
          <DecisionBadge {...before} />
          <ArrowRight role="img" aria-label="would be" className="size-3 text-muted" />
          <DecisionBadge {...after} />
        </span>
        <span className="mt-0.5 line-clamp-3 text-xs text-muted">{after.reason}</span>
      </>
    ),
  },
];

const QUARANTINED: Column<NonNullable<Preview["quarantined"]>[number]>[] = [
  { header: "Test", cell: (row) => row.name },
  { header: "Why", width: "w-64", hideBelow: "sm", cell: (row) => <span className="text-muted">{row.reason}</span> },
  { header: "From", width: "w-26", cell: (row) => <Time value={row.startedAt} className="text-muted" /> },
];

function verdict({ reports, changedCount, changed }: Preview): string {
  if (reports === 0) return "There is no report in the last 30 days to replay.";
  const shown = changed.length < changedCount ? ` ${formatNumber(changed.length)} are listed.` : "";
  return `${changedCount === 0 ? "None" : formatNumber(changedCount)} of ${plural(reports, "report")} would be decided otherwise.${shown}`;
}

export function PreviewDialog({ stored, changes }: { stored: Values; changes: Values }): ReactNode {
  return (
    <Dialog
      wide
      trigger={<Button>Preview</Button>}
      title="Preview"
      description="The last 30 days, replayed as saved and as edited. Both replays leave out duplicates, the review cap and the global limit."
    >
      <ChangeList changes={changesBetween(stored, changes)} fields={PROJECT_SETTINGS} />
      <Replay changes={changes} />
      <DialogActions close="Back to settings" />
    </Dialog>
  );
}

function Replay({ changes }: { changes: Values }): ReactNode {
  const replay = useQuery(
    useTRPC().triage.preview.queryOptions({ project: useProject(), settings: changes }, { gcTime: 0 }),
  );
  return (
    <QueryState query={replay}>
      {(preview) => (
        <>
          {preview.quarantined && (
            <Card flush title={`The policy would have quarantined ${plural(preview.quarantined.length, "test")}.`}>
              {preview.quarantined.length > 0 && (
                <DataTable
                  label="Tests that would be quarantined"
                  rows={preview.quarantined}
                  columns={QUARANTINED}
                  rowKey={(row) => `${row.testNumber} ${+row.startedAt}`}
                />
              )}
            </Card>
          )}
          <Card flush title={verdict(preview)}>
            {preview.changed.length > 0 && (
              <DataTable
                label="Reports decided otherwise"
                rows={preview.changed}
                columns={COLUMNS}
                rowKey={(row) => row.reportId}
              />
            )}
          </Card>
        </>
      )}
    </QueryState>
  );
}

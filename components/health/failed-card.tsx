"use client";

import { useInfiniteQuery, useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useCan } from "@/components/shell/hooks";
import { Button, Card, type Column, ErrorNotice, Notice, PagedTable, Time, type Tone } from "@/components/ui";
import { type RouterOutputs, useTRPC } from "@/lib/trpc/client";
import { Origin } from "./origin";
import { FAILED_INPUT, PAGING } from "./queries";
import { QuietRow } from "./quiet-row";

type Failed = RouterOutputs["notifier"]["list"]["items"][number];

const TONES: Record<RouterOutputs["notifier"]["sendAgain"]["status"], Tone> = {
  accepted: "success",
  joined: "success",
  skipped: "info",
  refused: "warning",
  retrying: "warning",
  failed: "danger",
};

const COLUMNS: Column<Failed>[] = [
  {
    header: "Notification",
    wrap: true,
    cell: (failed) => (
      <>
        <Origin of={failed} />
        <p className="text-xs text-muted">{failed.reason}</p>
      </>
    ),
  },
  { header: "Failed", width: "w-24", hideBelow: "md", cell: ({ endedAt }) => endedAt && <Time value={endedAt} /> },
];

export function FailedCard(): ReactNode {
  const trpc = useTRPC();
  const failed = useInfiniteQuery(trpc.notifier.list.infiniteQueryOptions(FAILED_INPUT, PAGING));
  const sendAgain = useMutation(trpc.notifier.sendAgain.mutationOptions());
  const dismiss = useMutation(trpc.notifier.dismiss.mutationOptions());
  const isAdmin = useCan("admin");

  const actions: Column<Failed> = {
    header: "Actions",
    hideHeader: true,
    wrap: true,
    width: "w-32 sm:w-52",
    cell: ({ id }) => (
      <div className="flex flex-wrap justify-end gap-1.5">
        <Button
          size="sm"
          pending={sendAgain.isPending && sendAgain.variables.id === id}
          onClick={() => sendAgain.mutate({ id })}
        >
          Send again
        </Button>
        <Button size="sm" variant="ghost" disabled={dismiss.isPending} onClick={() => dismiss.mutate({ id })}>
          Dismiss
        </Button>
      </div>
    ),
  };
  return (
    <Card flush title="Permanently failed">
      <div className="border-b p-3 empty:hidden">
        <ErrorNotice error={sendAgain.error ?? dismiss.error} />
        {sendAgain.data && <Notice tone={TONES[sendAgain.data.status]}>{sendAgain.data.message}</Notice>}
      </div>
      <PagedTable
        label="Permanently failed notifications"
        query={failed}
        columns={isAdmin ? [...COLUMNS, actions] : COLUMNS}
        rowKey={({ id }) => id}
        empty={<QuietRow>No notification is left undelivered.</QuietRow>}
      />
    </Card>
  );
}

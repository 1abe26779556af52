"use client";

import { CircleStop } from "lucide-react";
import type { ReactNode } from "react";
import { Button, ConfirmDialog } from "@/components/ui";
import { useTRPCClient } from "@/lib/trpc/client";

type StopProps = { attemptId: string; stopping: boolean; label: string; size?: "sm" };

export function StopButton({ attemptId, stopping, label, size }: StopProps): ReactNode {
  const client = useTRPCClient();
  return (
    <ConfirmDialog
      trigger={
        <Button variant="danger" size={size} pending={stopping}>
          {!stopping && <CircleStop />}
          {stopping ? "Stopping" : label}
        </Button>
      }
      title="Stop this attempt?"
      description="It ends as cancelled. What was said and found so far is kept."
      confirm="Stop the attempt"
      onConfirm={() => client.remediation.cancel.mutate({ id: attemptId })}
    />
  );
}

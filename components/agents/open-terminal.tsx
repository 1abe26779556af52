"use client";

import { useMutation } from "@tanstack/react-query";
import { Terminal } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { useCan, useProject } from "@/components/shell/hooks";
import { Button, Dialog, DialogActions, ErrorNotice } from "@/components/ui";
import { routes } from "@/lib/routes";
import { useTRPC } from "@/lib/trpc/client";

type OpenTerminalProps = {
  attemptId: string;
  /** Opening stops a run in progress, so it asks first. */
  running?: boolean;
  label?: string;
};

export function OpenTerminal({ attemptId, running, label = "Open in terminal" }: OpenTerminalProps): ReactNode {
  const [project, router, engineer] = [useProject(), useRouter(), useCan("engineer")];
  const [shown, setShown] = useState(false);
  const action = useMutation(useTRPC().terminals.open.mutationOptions());

  function open(): void {
    action.mutateAsync({ attemptId }).then(
      ({ sessionId }) => router.push(routes.agent(project, sessionId)),
      () => setShown(true),
    );
  }
  if (!engineer) return null;
  return (
    <>
      <Button pending={action.isPending} onClick={running ? () => setShown(true) : open}>
        <Terminal /> {label}
      </Button>
      <Dialog
        open={shown}
        onOpenChange={setShown}
        title="Open in terminal"
        description={
          running && "This stops the run in progress. The terminal opens in its clone, with Claude's changes so far."
        }
      >
        <ErrorNotice error={action.error} />
        <DialogActions close="Go back">
          <Button variant="primary" pending={action.isPending} onClick={open}>
            {running ? "Stop the run and open" : "Try again"}
          </Button>
        </DialogActions>
      </Dialog>
    </>
  );
}

"use client";

import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Button } from "./button";
import { Dialog, DialogActions } from "./dialog";
import { ErrorNotice } from "./notice";

type ConfirmDialogProps = {
  trigger: ReactNode;
  title: string;
  description: ReactNode;
  confirm: string;
  onConfirm: () => Promise<unknown>;
};

/** Asks before a step that cannot be undone. It closes on success, and shows the reason otherwise. */
export function ConfirmDialog({ confirm, onConfirm, ...dialog }: ConfirmDialogProps): ReactNode {
  const [open, setOpen] = useState(false);
  const action = useMutation({ mutationFn: onConfirm, onSuccess: () => setOpen(false) });
  function toggle(next: boolean): void {
    action.reset();
    setOpen(next);
  }
  return (
    <Dialog {...dialog} open={open} onOpenChange={toggle}>
      <ErrorNotice error={action.error} />
      <DialogActions close="Go back">
        <Button variant="danger" pending={action.isPending} onClick={() => action.mutate()}>
          {confirm}
        </Button>
      </DialogActions>
    </Dialog>
  );
}

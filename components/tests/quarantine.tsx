"use client";

import { useMutation } from "@tanstack/react-query";
import { ShieldOff } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Failure } from "@/components/reports/types";
import { useCan, useProject } from "@/components/shell/hooks";
import {
  Button,
  Dialog,
  DialogActions,
  ErrorNotice,
  Form,
  FormField,
  Notice,
  Select,
  Submit,
  Textarea,
  Time,
} from "@/components/ui";
import { plural } from "@/lib/format";
import { useTRPC } from "@/lib/trpc/client";

const DAYS = [1, 3, 7, 14, 30, 90];
const inDays = (days: number): Date => new Date(Date.now() + days * 86_400_000);

function QuarantineForm({ testNumber, onDone }: { testNumber: number; onDone: () => void }): ReactNode {
  const project = useProject();
  const quarantine = useMutation(useTRPC().triage.quarantine.mutationOptions({ onSuccess: onDone }));
  return (
    <Form
      state={quarantine}
      onSubmit={(value) =>
        quarantine.mutate({ project, testNumber, reason: value("reason"), expiresAt: inDays(Number(value("days"))) })
      }
    >
      <FormField name="reason" label="Reason">
        <Textarea name="reason" required />
      </FormField>
      <FormField name="expiresAt" label="Expires after" hint="A fix that CI confirms lifts it sooner.">
        <Select name="days" defaultValue={14}>
          {DAYS.map((days) => (
            <option key={days} value={days}>
              {plural(days, "day")}
            </option>
          ))}
        </Select>
      </FormField>
      <DialogActions>
        <Submit>Quarantine the test</Submit>
      </DialogActions>
    </Form>
  );
}

export function QuarantineButton({ testNumber }: { testNumber: number }): ReactNode {
  const [open, setOpen] = useState(false);
  if (!useCan("engineer")) return null;
  const trigger = (
    <Button>
      <ShieldOff className="size-3.5" /> Quarantine
    </Button>
  );
  return (
    <Dialog
      title="Quarantine this test"
      description="It keeps running and being recorded. The errors it has had so far no longer fail the upload command's gate; a new one still does."
      trigger={trigger}
      open={open}
      onOpenChange={setOpen}
    >
      <QuarantineForm testNumber={testNumber} onDone={() => setOpen(false)} />
    </Dialog>
  );
}

type NoticeProps = { quarantine: NonNullable<Failure["quarantine"]>; signature?: string };

/** With a `signature`, it also says when that error is not covered. */
export function QuarantineNotice({ quarantine, signature }: NoticeProps): ReactNode {
  const { project, testNumber, reason, createdBy, expiresAt, signatures } = quarantine;
  const lift = useMutation(useTRPC().triage.liftQuarantine.mutationOptions());
  const action = useCan("engineer") && (
    <Button size="sm" pending={lift.isPending} onClick={() => lift.mutate({ project, testNumber })}>
      Lift the quarantine
    </Button>
  );
  const title = (
    <>
      Quarantined by {createdBy}, expiring <Time value={expiresAt} />
      {signature && !signatures.includes(signature) && ". This error is not covered"}
    </>
  );
  return (
    <>
      <Notice tone="warning" title={title} action={action}>
        <p className="line-clamp-4 whitespace-pre-line">{reason}</p>
      </Notice>
      <ErrorNotice error={lift.error} />
    </>
  );
}

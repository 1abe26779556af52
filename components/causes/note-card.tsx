"use client";

import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import type { Dashboard } from "@/components/reports/types";
import { useCan } from "@/components/shell/hooks";
import { Card, Checkbox, Form, FormField, Submit, Textarea } from "@/components/ui";
import { useTRPC } from "@/lib/trpc/client";

type Cause = Dashboard["cause"];

function NoteForm({ cause }: { cause: Cause }): ReactNode {
  const { project, signature } = cause;
  // Only what was edited is held and sent, so a colleague's change to the rest is neither hidden nor undone.
  const [edits, setEdits] = useState<Partial<Pick<Cause, "note" | "known">>>({});
  const annotate = useMutation(useTRPC().triage.annotateCause.mutationOptions());
  const { note, known } = { ...cause, ...edits };
  const save = (): void => annotate.mutate({ project, signature, ...edits }, { onSuccess: () => setEdits({}) });
  const edited = Object.keys(edits).length > 0;
  return (
    <Form state={annotate} onSubmit={save}>
      <FormField name="note" label="Note">
        <Textarea value={note} onChange={(event) => setEdits({ ...edits, note: event.target.value })} />
      </FormField>
      <label className="flex items-start gap-2">
        <Checkbox
          className="mt-0.75"
          checked={known}
          onChange={(event) => setEdits({ ...edits, known: event.target.checked })}
        />
        <span>
          Known cause
          <span className="block text-xs text-muted">No fix is requested for it automatically. You can still ask.</span>
        </span>
      </label>
      <div className="flex items-center gap-3">
        <Submit disabled={!edited}>Save</Submit>
        <span role="status" className="text-muted">
          {annotate.isSuccess && !edited && "Saved"}
        </span>
      </div>
    </Form>
  );
}

export function NoteCard({ cause }: { cause: Cause }): ReactNode {
  return (
    <Card title="What the team knows">
      {useCan("engineer") ? (
        <NoteForm cause={cause} />
      ) : (
        <p className="whitespace-pre-line">
          {cause.note || <span className="text-muted">No one has left a note.</span>}
        </p>
      )}
    </Card>
  );
}

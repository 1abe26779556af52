"use client";

import { useMutation } from "@tanstack/react-query";
import { ShieldCheck } from "lucide-react";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { useProject } from "@/components/shell/hooks";
import { Button, Dialog, DialogActions, Form, FormField, Submit, Textarea } from "@/components/ui";
import { routes } from "@/lib/routes";
import { useTRPC } from "@/lib/trpc/client";

export function ProveDialog({ attemptId }: { attemptId: string }): ReactNode {
  const [project, router] = [useProject(), useRouter()];
  const prove = useMutation(
    useTRPC().terminals.prove.mutationOptions({ onSuccess: () => router.push(routes.attempt(project, attemptId)) }),
  );
  return (
    <Dialog
      trigger={
        <Button variant="primary">
          <ShieldCheck /> Prove and publish
        </Button>
      }
      title="Prove and publish"
      description="The terminal closes, and the clone's change goes through the same proof as any fix. If it misses, the change stays in the clone and you can open the terminal again."
    >
      <Form state={prove} onSubmit={(value) => prove.mutate({ attemptId, description: value("description") })}>
        <FormField name="description" label="What the change does" hint="It goes into the commit and the pull request.">
          <Textarea name="description" rows={3} required />
        </FormField>
        <DialogActions>
          <Submit>Start the proof</Submit>
        </DialogActions>
      </Form>
    </Dialog>
  );
}

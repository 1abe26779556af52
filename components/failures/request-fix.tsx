"use client";

import { useMutation, useQuery } from "@tanstack/react-query";
import { Sparkles } from "lucide-react";
import Link from "next/link";
import type { ComponentProps, ReactNode } from "react";
import { useCan, useProject, useProjects } from "@/components/shell/hooks";
import {
  Button,
  Dialog,
  DialogActions,
  ExternalLink,
  Form,
  FormField,
  LinkButton,
  Notice,
  Submit,
  Textarea,
  type Tone,
} from "@/components/ui";
import { routes } from "@/lib/routes";
import { type RouterOutputs, useTRPC, useTRPCClient } from "@/lib/trpc/client";

type Result = RouterOutputs["remediation"]["request"];

const RESULTS: Record<Result["status"], { tone: Tone; title: string }> = {
  accepted: { tone: "success", title: "Fix requested" },
  joined: { tone: "success", title: "Joined a repair" },
  retrying: { tone: "warning", title: "Not sent yet" },
  skipped: { tone: "neutral", title: "Not sent" },
  refused: { tone: "danger", title: "Refused" },
  failed: { tone: "danger", title: "Could not be sent" },
};

function SessionLink({ sessionId, sessionUrl }: Result): ReactNode {
  const project = useProject();
  if (!sessionId || !sessionUrl) return null;
  // The public address may differ from the one this browser is signed in at.
  const page = routes.session(project, sessionId);
  if (!sessionUrl.endsWith(page)) return <ExternalLink href={sessionUrl}>Open the session</ExternalLink>;
  return (
    <LinkButton href={page} variant="primary" autoFocus>
      Open the session
    </LinkButton>
  );
}

function Confirmation({ result }: { result: Result }): ReactNode {
  return (
    <>
      <Notice {...RESULTS[result.status]}>{result.message}</Notice>
      <DialogActions close="Done">
        <span className="flex items-center">
          <SessionLink {...result} />
        </span>
      </DialogActions>
    </>
  );
}

type FailureIds = () => string[] | Promise<string[]>;

function RequestForm({ failureIds }: { failureIds: FailureIds }): ReactNode {
  const [trpc, client, project] = [useTRPC(), useTRPCClient(), useProject()];
  const { data: config } = useQuery(trpc.config.get.queryOptions({ project }));
  const request = useMutation({
    mutationFn: async (notes: string) => client.remediation.request.mutate({ failureIds: await failureIds(), notes }),
  });
  const isSample = useProjects().some((each) => each.name === project && each.isSample);
  if (isSample) return <Notice>These failures are generated, so there is no code to repair.</Notice>;
  if (request.data) return <Confirmation result={request.data} />;
  return (
    <Form state={request} onSubmit={(value) => request.mutate(value("notes"))}>
      {config?.settings.enabled === false && (
        <Notice tone="warning">
          Claude integration is off. An admin can switch it on in{" "}
          <Link href={routes.settings(project)} className="link">
            the settings
          </Link>
          .
        </Notice>
      )}
      <FormField name="notes" label="Notes for Claude" hint="Optional: what you suspect, or what must stay as it is.">
        <Textarea name="notes" rows={4} />
      </FormField>
      <DialogActions>
        <Submit>Send request</Submit>
      </DialogActions>
    </Form>
  );
}

type RequestFixProps = Pick<ComponentProps<typeof Button>, "variant" | "size" | "children"> & {
  /** What is to be fixed, such as "3 failures". */
  subject: string;
  failureIds: FailureIds;
};

export function RequestFix({
  subject,
  failureIds,
  children = "Request Claude Fix",
  ...look
}: RequestFixProps): ReactNode {
  if (!useCan("engineer")) return null;
  const trigger = (
    <Button variant="primary" {...look}>
      <Sparkles /> {children}
    </Button>
  );
  return (
    <Dialog
      title="Request Claude Fix"
      description={`For ${subject}. It is sent at once, whatever the thresholds and the cooldown say.`}
      trigger={trigger}
    >
      <RequestForm failureIds={failureIds} />
    </Dialog>
  );
}

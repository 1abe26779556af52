import { useMutation, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import {
  Button,
  buttonClass,
  Card,
  ConfirmDialog,
  ExternalLink,
  Form,
  FormField,
  Input,
  Notice,
  QueryState,
  Submit,
} from "@/components/ui";
import { type RouterOutputs, useTRPC, useTRPCClient } from "@/lib/trpc/client";

const forge = "github";

function post({ action, fields }: RouterOutputs["setup"]["beginApp"]): void {
  const form = Object.assign(document.createElement("form"), { method: "post", action });
  for (const [name, value] of Object.entries(fields))
    form.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
  document.body.appendChild(form).submit();
}

function Create({ unsaved }: { unsaved: boolean }): ReactNode {
  const begin = useMutation(useTRPC().setup.beginApp.mutationOptions({ onSuccess: post }));
  return (
    <Form state={begin} onSubmit={(value) => begin.mutate({ forge, organization: value("organization") })}>
      <FormField name="organization" label="Organization" hint="Leave it empty for your own account.">
        <Input name="organization" autoComplete="off" spellCheck={false} />
      </FormField>
      <div>
        <Submit {...(unsaved && { disabled: true, title: "Save or discard your changes first." })}>
          Create it on GitHub
        </Submit>
      </div>
    </Form>
  );
}

function Created({ name, url, installUrl, isReadable }: NonNullable<RouterOutputs["setup"]["app"]>): ReactNode {
  const client = useTRPCClient();
  return (
    <>
      {!isReadable && (
        <Notice tone="danger" title="Its key cannot be read">
          It was stored under another REGREEN_SECRET. Set that again, or remove the App and create a new one.
        </Notice>
      )}
      <p>
        <ExternalLink href={url}>{name}</ExternalLink> is used for each repository on which it is installed.
      </p>
      <div className="flex flex-wrap gap-2">
        <a href={installUrl} className={buttonClass()}>
          Choose repositories
        </a>
        <ConfirmDialog
          trigger={<Button>Remove</Button>}
          title={`Remove ${name}?`}
          description="Regreen forgets its key, and uses GITHUB_TOKEN if that is set. Delete the App on GitHub yourself."
          confirm="Remove the App"
          onConfirm={() => client.setup.removeApp.mutate({ forge })}
        />
      </div>
    </>
  );
}

export function GitHubApp({ unsaved }: { unsaved: boolean }): ReactNode {
  const app = useQuery(useTRPC().setup.app.queryOptions({ forge }));
  return (
    <Card title="GitHub App" description="Needs no personal token, marks failing lines, and puts buttons on the check.">
      <QueryState query={app}>{(found) => (found ? <Created {...found} /> : <Create unsaved={unsaved} />)}</QueryState>
    </Card>
  );
}

import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { useProjects } from "@/components/shell/hooks";
import { Code, DialogActions, Form, FormField, Input, Select, Submit } from "@/components/ui";
import type { TokenScope } from "@/lib/permissions";
import { useTRPC } from "@/lib/trpc/client";
import { optionsOf, SCOPES } from "./grants";
import { ShownOnce } from "./shown-once";

export function NewTokenForm(): ReactNode {
  const projects = useProjects();
  const [scope, setScope] = useState<TokenScope>("upload");
  const create = useMutation(useTRPC().access.createToken.mutationOptions());
  if (create.data) {
    return (
      <ShownOnce label="Token" secret={create.data.token}>
        Send it as <Code>Authorization: Bearer</Code>.
      </ShownOnce>
    );
  }
  return (
    <Form
      state={create}
      onSubmit={(value) => create.mutate({ name: value("name"), scope, project: value("project") || undefined })}
    >
      <FormField name="name" label="Name" hint="The audit log shows it for whatever the token does.">
        <Input name="name" placeholder="Nightly CI" required autoComplete="off" />
      </FormField>
      <FormField name="scope" label="Scope" hint={SCOPES[scope]}>
        <Select value={scope} onChange={(event) => setScope(event.target.value as TokenScope)}>
          {optionsOf(SCOPES)}
        </Select>
      </FormField>
      {scope === "upload" && (
        <FormField name="project" label="Project">
          <Select name="project">
            {projects.map(({ name }) => (
              <option key={name}>{name}</option>
            ))}
          </Select>
        </FormField>
      )}
      <DialogActions>
        <Submit>Create token</Submit>
      </DialogActions>
    </Form>
  );
}

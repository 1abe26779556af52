"use client";

import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Form, FormField, Input, Submit } from "@/components/ui";
import { routes } from "@/lib/routes";
import { useTRPCClient } from "@/lib/trpc/client";
import { enter } from "./enter";
import { NewPasswordField } from "./password-field";

export function JoinForm({ secret, providers }: { secret: string; providers: { name: string }[] }): ReactNode {
  const client = useTRPCClient();
  const join = useMutation({
    async mutationFn(value: (name: string) => string) {
      const [name, email, password] = [value("name"), value("email"), value("password") || undefined];
      await client.access.acceptInvite.mutate({ secret, name, email, password });
      return password ? enter(email, password, "/") : location.assign(routes.login);
    },
  });
  const others = providers.map(({ name }) => name).join(" or ");
  return (
    <Form state={join} onSubmit={join.mutate}>
      <FormField name="name" label="Name">
        <Input name="name" autoComplete="name" required autoFocus />
      </FormField>
      <FormField name="email" label="Email">
        <Input name="email" type="email" autoComplete="username" required />
      </FormField>
      <NewPasswordField
        label="Password"
        optional={others ? `Leave it empty to sign in only with ${others}.` : undefined}
      />
      <Submit>Create account</Submit>
    </Form>
  );
}

"use client";

import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { DialogActions, Form, FormField, Input, Submit } from "@/components/ui";
import { type RouterInputs, useTRPCClient } from "@/lib/trpc/client";
import { enter } from "./enter";
import { NewPasswordField } from "./password-field";

export function ChangePasswordForm(): ReactNode {
  const client = useTRPCClient();
  const change = useMutation({
    async mutationFn(input: RouterInputs["access"]["changePassword"]) {
      const { email } = await client.access.changePassword.mutate(input);
      return enter(email, input.password, location.pathname + location.search);
    },
  });
  return (
    <Form
      state={change}
      onSubmit={(value) => change.mutate({ current: value("current"), password: value("password") })}
    >
      <FormField name="current" label="Current password">
        <Input name="current" type="password" autoComplete="current-password" required />
      </FormField>
      <NewPasswordField />
      <DialogActions>
        <Submit>Change password</Submit>
      </DialogActions>
    </Form>
  );
}

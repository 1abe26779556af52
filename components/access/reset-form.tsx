"use client";

import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Form, Submit } from "@/components/ui";
import { useTRPCClient } from "@/lib/trpc/client";
import { enter } from "./enter";
import { NewPasswordField } from "./password-field";

export function ResetForm({ secret }: { secret: string }): ReactNode {
  const client = useTRPCClient();
  const reset = useMutation({
    async mutationFn(password: string) {
      const { email } = await client.access.resetPassword.mutate({ secret, password });
      return enter(email, password, "/");
    },
  });
  return (
    <Form state={reset} onSubmit={(value) => reset.mutate(value("password"))}>
      <NewPasswordField />
      <Submit>Set password</Submit>
    </Form>
  );
}

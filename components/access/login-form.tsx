"use client";

import { useMutation } from "@tanstack/react-query";
import { signIn } from "next-auth/react";
import type { ReactNode } from "react";
import { Button, Form, FormField, Input, Notice, Submit } from "@/components/ui";
import { enter } from "./enter";

type LoginFormProps = { next: string; providers: { id: string; name: string }[]; providerError: string | undefined };

/** The address holds only a code, so that a link cannot put words on this page. */
function explain(code: string): string {
  return code === "AccessDenied"
    ? "No active account has an email address that the provider has verified for you. Ask an admin for an invitation."
    : "Signing in with the provider failed. The server's log has the details.";
}

export function LoginForm({ next, providers, providerError }: LoginFormProps): ReactNode {
  const login = useMutation({
    mutationFn: (value: (name: string) => string) => enter(value("email"), value("password"), next),
  });
  return (
    <>
      {providerError && login.isIdle && <Notice tone="danger">{explain(providerError)}</Notice>}
      <Form state={login} onSubmit={login.mutate}>
        <FormField name="email" label="Email">
          <Input name="email" type="email" autoComplete="username" required autoFocus />
        </FormField>
        <FormField name="password" label="Password">
          <Input name="password" type="password" autoComplete="current-password" required />
        </FormField>
        <Submit>Sign in</Submit>
      </Form>
      {providers.length > 0 && (
        <div className="flex flex-col gap-2 border-t pt-4">
          {providers.map(({ id, name }) => (
            <Button key={id} onClick={() => signIn(id, { callbackUrl: next })}>
              Continue with {name}
            </Button>
          ))}
        </div>
      )}
    </>
  );
}

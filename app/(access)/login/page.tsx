import type { Metadata } from "next";
import { createLoader, parseAsString, type SearchParams } from "nuqs/server";
import type { ReactNode } from "react";
import { api } from "@/app/trpc-server";
import { AccessCard } from "@/components/access/access-card";
import { LoginForm } from "@/components/access/login-form";
import { Code } from "@/components/ui";
import { localPath } from "@/lib/login-path";

export const metadata: Metadata = { title: "Sign in" };

const loadParams = createLoader({ next: parseAsString, error: parseAsString });

export default async function LoginPage({ searchParams }: { searchParams: Promise<SearchParams> }): Promise<ReactNode> {
  const { next, error } = await loadParams(searchParams);
  const { hasUsers, providers } = await api.access.signInOptions.query();
  if (!hasUsers) {
    const description =
      "There is no account yet. Open the one-time link that Regreen printed in its terminal when it started.";
    return (
      <AccessCard
        title="Welcome to Regreen"
        description={description}
        footer="If the link is lost, restart Regreen for a new one."
      />
    );
  }
  const footer = (
    <>
      Lost your password? Ask an admin for a reset link, or run <Code>regreen reset-password EMAIL</Code> on the server.
    </>
  );
  return (
    <AccessCard title="Sign in to Regreen" description="Red CI turned green, with proof." footer={footer}>
      <LoginForm next={localPath(next)} providers={providers} providerError={error ?? undefined} />
    </AccessCard>
  );
}

import type { Metadata } from "next";
import type { ReactNode } from "react";
import { api } from "@/app/trpc-server";
import { AccessCard } from "@/components/access/access-card";
import { DeadLink } from "@/components/access/dead-link";
import { ResetForm } from "@/components/access/reset-form";
import { messageOf } from "@/lib/errors";

export const metadata: Metadata = { title: "Set a new password" };

export default async function ResetPage({ params }: { params: Promise<{ secret: string }> }): Promise<ReactNode> {
  const { secret } = await params;
  const account = await api.access.readResetLink.query({ secret }).catch(messageOf);
  if (typeof account === "string") return <DeadLink reason={account} />;
  return (
    <AccessCard title="Set a new password" description={`For ${account.email}`}>
      <ResetForm secret={secret} />
    </AccessCard>
  );
}

import type { Metadata } from "next";
import type { ReactNode } from "react";
import { api } from "@/app/trpc-server";
import { AccessCard } from "@/components/access/access-card";
import { DeadLink } from "@/components/access/dead-link";
import { JoinForm } from "@/components/access/join-form";
import { messageOf } from "@/lib/errors";

export const metadata: Metadata = { title: "Create your account" };

export default async function JoinPage({ params }: { params: Promise<{ secret: string }> }): Promise<ReactNode> {
  const { secret } = await params;
  const invite = await api.access.readInvite.query({ secret }).catch(messageOf);
  if (typeof invite === "string") return <DeadLink reason={invite} />;
  const { providers } = await api.access.signInOptions.query();
  return (
    <AccessCard
      title={invite.firstAdmin ? "Create the admin" : "Join Regreen"}
      description={
        invite.firstAdmin
          ? "This account sets Regreen up and invites the others."
          : `You are invited with the ${invite.role} role.`
      }
    >
      <JoinForm secret={secret} providers={providers} />
    </AccessCard>
  );
}

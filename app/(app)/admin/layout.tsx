import { Lock } from "lucide-react";
import type { ReactNode } from "react";
import { api, orLeave } from "@/app/trpc-server";
import { PageMessage } from "@/components/shell/page-message";
import { can } from "@/lib/permissions";

export default async function AdminLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const { grant } = await orLeave(api.access.me.query());
  if (can(grant, "admin")) return children;
  return <PageMessage icon={Lock} title="This page is for admins" description="An admin can change your role." />;
}

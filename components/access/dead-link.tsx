import Link from "next/link";
import type { ReactNode } from "react";
import { routes } from "@/lib/routes";
import { AccessCard } from "./access-card";

export function DeadLink({ reason }: { reason: string }): ReactNode {
  const login = (
    <Link href={routes.login} className="link">
      Sign in
    </Link>
  );
  return <AccessCard title="This link does not work" description={reason} footer={login} />;
}

import { useQuery } from "@tanstack/react-query";
import Link from "next/link";
import type { ReactNode } from "react";
import { Choice } from "@/components/reports/filters";
import { useProject } from "@/components/shell/hooks";
import { routes } from "@/lib/routes";
import { useTRPC } from "@/lib/trpc/client";

/** Nothing, in a project without owners. */
export function OwnerChoice(choice: { value: string | null; onChange: (owner: string | null) => unknown }): ReactNode {
  const { data: owners = [] } = useQuery(useTRPC().dashboard.owners.queryOptions({ project: useProject() }));
  return owners.length > 0 && <Choice label="Owner" all="All owners" options={owners} {...choice} />;
}

export function Owners({ owners }: { owners: string[] }): ReactNode {
  const tests = routes.tests(useProject());
  if (owners.length === 0) return null;
  return (
    <span className="flex flex-wrap gap-x-1.5">
      Owned by
      {owners.map((owner) => (
        <Link key={owner} href={`${tests}?owner=${encodeURIComponent(owner)}`} className="link">
          {owner}
        </Link>
      ))}
    </span>
  );
}

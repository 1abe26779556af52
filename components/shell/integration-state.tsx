import Link from "next/link";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui";
import { routes } from "@/lib/routes";
import type { ProjectSummary } from "./hooks";

export function IntegrationState({ project }: { project: ProjectSummary }): ReactNode {
  return (
    <Link
      href={routes.settings(project.name)}
      prefetch={false}
      aria-label={`Claude integration ${project.enabled ? "on" : "off"}`}
      className="flex h-8 shrink-0 items-center justify-between gap-2 rounded-md px-2 text-xs font-medium text-muted hover:bg-hover"
    >
      <span>
        Claude <span className="max-md:hidden">integration</span>
      </span>{" "}
      <Badge tone={project.enabled ? "success" : "warning"}>{project.enabled ? "On" : "Off"}</Badge>
    </Link>
  );
}

import { Wrench } from "lucide-react";
import type { ReactNode } from "react";
import { EmptyState, LinkButton, Toolbar } from "@/components/ui";
import { routes } from "@/lib/routes";

export function NoAttempts({ project }: { project: string }): ReactNode {
  return (
    <EmptyState
      icon={Wrench}
      title="No attempt has ended yet"
      description="One begins when a report meets the project's thresholds, or when an engineer chooses Request Claude Fix on a failure."
    >
      <Toolbar>
        <LinkButton href={routes.reports(project)}>See the reports</LinkButton>
        <LinkButton href={routes.setup(project)}>Check the set-up</LinkButton>
      </Toolbar>
    </EmptyState>
  );
}

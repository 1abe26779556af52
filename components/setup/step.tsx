import { Check, CircleCheck, CircleMinus, CircleX, TriangleAlert } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { Card, cn, look, StatusIcon, type StatusLook } from "@/components/ui";
import type { CheckStep } from "@/lib/contracts/runner";

type StepProps = Omit<ComponentProps<typeof Card>, "title"> & { number: number; title: string; done: boolean };

export function Step({ number, title, done, ...card }: StepProps): ReactNode {
  const heading = (
    <span className="flex items-center gap-2.5">
      <span
        className={cn(
          "grid size-5 shrink-0 place-items-center rounded-full text-xs",
          done ? "bg-accent text-on-accent" : "border border-border-strong text-muted",
        )}
      >
        {done ? <Check role="img" aria-label="Done" className="size-3 stroke-3" /> : number}
      </span>
      {title}
    </span>
  );
  return <Card aria-label={title} title={heading} {...card} />;
}

export type Finding = { label: string; status: CheckStep["status"]; message: ReactNode };

const FINDINGS: Record<Finding["status"], StatusLook> = {
  ok: look("Fine", "success", CircleCheck, "Nothing to do."),
  warning: look("Warning", "warning", TriangleAlert, "Repairs still work."),
  failed: look("Problem", "danger", CircleX, "No repair can work until this is mended."),
  skipped: look("Skipped", "neutral", CircleMinus, "An earlier step failed."),
};

export function Findings({ findings }: { findings: Finding[] }): ReactNode {
  return (
    <ul className="flex flex-col gap-2">
      {findings.map(({ label, status, message }) => (
        <li key={label} className="grid grid-cols-[auto_1fr] gap-x-2.5 sm:grid-cols-[auto_7.5rem_1fr]">
          <StatusIcon look={FINDINGS[status]} className="mt-0.5" />
          <span className="font-medium">{label}</span>
          <div className={cn("whitespace-pre-line max-sm:col-start-2", status !== "failed" && "text-muted")}>
            {message}
          </div>
        </li>
      ))}
    </ul>
  );
}

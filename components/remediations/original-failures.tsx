import type { ReactNode } from "react";
import { Card, CodeBlock } from "@/components/ui";
import type { AttemptProps } from "./types";

/** The error of one test for each signature, as CI reported it. */
export function OriginalFailures({ attempt: { failures } }: AttemptProps): ReactNode {
  if (failures.length === 0) return null;
  return (
    <Card title="What failed in CI">
      {failures.map(({ id, name, error }) => (
        <div key={id} className="flex flex-col gap-1.5">
          {failures.length > 1 && <p className="truncate font-medium">{name}</p>}
          <CodeBlock label="Error" code={error} className="max-h-56" />
        </div>
      ))}
    </Card>
  );
}

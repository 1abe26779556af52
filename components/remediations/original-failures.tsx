import type { ReactNode } from "react";
import { EvidenceView } from "@/components/evidence";
import { Card, CodeBlock } from "@/components/ui";
import type { AttemptProps } from "./types";

/** The error and evidence of one test for each signature, as CI reported them. */
export function OriginalFailures({ attempt: { failures } }: AttemptProps): ReactNode {
  return failures.map(({ id, name, error, stored }) => (
    <div key={id} className="flex flex-col gap-4">
      <Card title="What failed in CI" description={<span className="line-clamp-2">{name}</span>}>
        <CodeBlock label="Error" code={error} className="max-h-56" />
      </Card>
      {stored && <EvidenceView failureId={id} />}
    </div>
  ));
}

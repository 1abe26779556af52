import type { ReactNode } from "react";
import { Markdown } from "@/components/session";
import { Badge, Card, TestOutcomeBadge } from "@/components/ui";
import type { Cause } from "@/lib/contracts/attempt";
import type { SignatureResult } from "@/lib/contracts/runner";
import { DiffView } from "./diff-view";
import { ProofCard } from "./proof-card";
import type { AttemptProps } from "./types";

const CAUSES: Record<Cause, string> = {
  test: "In the test",
  code: "In the code",
  environment: "In the environment",
  unclear: "Unclear",
};

function CauseCard({ fix }: { fix: SignatureResult }): ReactNode {
  const { cause, confidence, rootCause, evidence, description } = fix;
  return (
    <Card
      title="Cause"
      actions={
        <>
          {cause && <Badge tone="info">{CAUSES[cause]}</Badge>}
          {confidence && <Badge>{confidence} confidence</Badge>}
        </>
      }
    >
      {rootCause && <Markdown text={rootCause} />}
      {evidence.length > 0 && (
        <ul aria-label="Claude's evidence" className="list-disc space-y-1 pl-5 text-muted">
          {evidence.map((text, index) => (
            <li key={index}>
              <Markdown text={text} />
            </li>
          ))}
        </ul>
      )}
      {description && !fix.diff && <Markdown text={description} />}
      {fix.outcome !== "fixed" && <p className="font-medium whitespace-pre-line">{fix.reason}</p>}
    </Card>
  );
}

/** Cause, diff and proof, for each signature that was worked on. */
export function FixStory({ attempt: { fixes, tests, fixDescription } }: AttemptProps): ReactNode {
  if (fixes.length === 0 && fixDescription) {
    return (
      <Card title="Description">
        <Markdown text={fixDescription} />
      </Card>
    );
  }
  return fixes.map((fix, index) => (
    <div key={fix.signature} className="flex flex-col gap-4">
      {fixes.length > 1 && (
        <div className="flex items-center gap-2 pt-2">
          <h2 className="truncate text-base font-semibold">
            {index + 1}. {tests.find((test) => test.signature === fix.signature)?.name}
          </h2>
          <TestOutcomeBadge outcome={fix.outcome} />
        </div>
      )}
      <CauseCard fix={fix} />
      {fix.diff && (
        <Card title="Diff" actions={!fix.commit && <Badge tone="warning">Tried, not kept</Badge>}>
          {fix.description && <Markdown text={fix.description} />}
          <DiffView diff={fix.diff} />
        </Card>
      )}
      {fix.proof && <ProofCard proof={fix.proof} rounds={fix.rounds} />}
    </div>
  ));
}

import Link from "next/link";
import type { ReactNode } from "react";
import { Card, Code, StatusBadge, Time } from "@/components/ui";
import { routes } from "@/lib/routes";
import { verdictOf } from "./looks";
import type { AttemptProps } from "./types";

export function RerunCard({ attempt }: AttemptProps): ReactNode {
  const { project, rerun, rerunPassed, regressedAt, review } = attempt;
  const verdict = verdictOf(attempt);
  return (
    <Card title="Rerun in CI" actions={verdict && <StatusBadge look={verdict} />}>
      {rerunPassed === null ? (
        <p className="text-muted">
          {review === "closed"
            ? "The fix was closed before CI ran it."
            : "No report that holds the fix has arrived yet. One from its branch, or from after its merge, will confirm or refute it."}
        </p>
      ) : (
        <p>
          {rerunPassed ? "The repaired tests passed in " : "A repaired test failed, was skipped or was missing in "}
          {rerun ? (
            <>
              <Link href={routes.report(project, rerun.id)} className="link">
                a run of {rerun.workflow}
              </Link>{" "}
              on <Code>{rerun.branch}</Code>, <Time value={rerun.startedAt} />.
            </>
          ) : (
            "a report that is no longer kept."
          )}
        </p>
      )}
      {regressedAt && (
        <p className="text-danger">
          The same error came back <Time value={regressedAt} />.
        </p>
      )}
    </Card>
  );
}

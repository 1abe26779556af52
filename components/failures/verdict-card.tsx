import Link from "next/link";
import type { ReactNode } from "react";
import { KNOWN } from "@/components/reports/looks";
import type { Failure, TestRun } from "@/components/reports/types";
import { describeRecord } from "@/components/tests/describe-record";
import { hrefOfRun, RunStrip } from "@/components/tests/run-strip";
import { Card, Facts, OUTCOMES, StatusBadge, Time } from "@/components/ui";
import type { Classification } from "@/lib/contracts/results";
import { formatDuration, plural, shortCommit } from "@/lib/format";
import { routes } from "@/lib/routes";

const VERDICTS: Record<Classification, string> = {
  NEW: "This failure is new.",
  PERSISTENT: "This failure persists.",
  RECURRING: "This failure is not new.",
  FLAKY: "This test is flaky.",
};

function RunLink({ project, run, children }: { project: string; run: TestRun; children?: ReactNode }): ReactNode {
  return (
    <>
      <Link href={hrefOfRun(project, run)} prefetch={false} className="link">
        {children ?? (run.commit ? <code>{shortCommit(run.commit)}</code> : "Report")}
      </Link>{" "}
      <Time value={run.startedAt} className="text-muted" />
    </>
  );
}

export function VerdictCard({ failure }: { failure: Failure }): ReactNode {
  const { project, lastPass, since, cause, firstFailCommit, retries } = failure;
  return (
    <Card title="Verdict">
      <p>
        <strong className="font-semibold">{VERDICTS[failure.classification]}</strong> {failure.reason}
      </p>
      <div>
        <RunStrip label="Runs up to this one" runs={failure.runs} />
        <p className="mt-1 text-xs text-muted">
          {failure.runs.length > 1 ? `The ${failure.runs.length} runs up to this one` : "Its first run"}
        </p>
      </div>
      <Facts
        facts={{
          "Last pass": lastPass ? <RunLink project={project} run={lastPass} /> : "None in its recent runs",
          "Failing since": !failure.passedOnRetry && firstFailCommit && <code>{shortCommit(firstFailCommit)}</code>,
          "Latest run": since && (
            <RunLink project={project} run={since}>
              {OUTCOMES[since.outcome].label}
            </RunLink>
          ),
          "This run": `${formatDuration(failure.durationMs)}, ${plural(retries + 1, "try", "tries")}`,
          History: (
            <Link href={routes.test(project, failure.testNumber)} prefetch={false} className="link">
              {describeRecord(failure.record)}
            </Link>
          ),
          Cause: cause && (
            <>
              <Link href={routes.cause(project, failure.signature)} prefetch={false} className="link">
                All failures like this
              </Link>{" "}
              {cause.known && <StatusBadge look={KNOWN} />}
            </>
          ),
          Note: cause?.note ? <p className="line-clamp-4 whitespace-pre-line">{cause.note}</p> : null,
        }}
      />
    </Card>
  );
}

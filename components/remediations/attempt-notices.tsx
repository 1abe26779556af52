import type { ReactNode } from "react";
import { AnsiText, ExternalLink, LinkButton, Notice } from "@/components/ui";
import { isOpen } from "@/lib/contracts/attempt";
import { routes } from "@/lib/routes";
import { endingOf } from "./ending";
import { ProposalCard } from "./proposal-card";
import { PatchLink } from "./publication-card";
import type { AttemptProps } from "./types";
import { WaitingNotice } from "./waiting-notice";

function Progress({ attempt: { status, session, proposal, heldCommit } }: AttemptProps): ReactNode {
  if (proposal === "approved" && heldCommit) return <Notice title="Pushing the approved change" />;
  const { round = 0, progress } = session?.progress ?? {};
  // A proof's last line stays stored while Claude works on the next round.
  const proving = status === "verifying";
  const title = proving
    ? `Proving the fix${round > 1 ? `, round ${round}` : ""}`
    : "Reproducing and diagnosing the failure";
  return (
    <Notice title={session?.cancelRequested ? "Stopping" : title}>
      {progress && <p className="line-clamp-3">{progress.message}</p>}
      {proving && progress?.total !== undefined && (
        <progress
          aria-label="Proof progress"
          value={progress.runs ?? 0}
          max={progress.total}
          className="mt-1.5 block h-1.5 w-full max-w-md overflow-hidden rounded-full bg-border [&::-moz-progress-bar]:bg-info [&::-webkit-progress-bar]:bg-border [&::-webkit-progress-value]:bg-info"
        />
      )}
    </Notice>
  );
}

function ExternalNotice({ attempt: { unproven, sessionUrl } }: AttemptProps): ReactNode {
  return (
    <Notice
      tone={unproven ? "warning" : "neutral"}
      title={unproven ? "This fix is unproven" : "Another agent server holds this session"}
      action={sessionUrl && <ExternalLink href={sessionUrl}>Open its session</ExternalLink>}
    >
      {unproven
        ? "Another agent server reports it as fixed, and Regreen has not rerun it. It stays unproven until a CI report that holds the fix passes."
        : "This page shows what that server has reported."}
    </Notice>
  );
}

function EndingNotice({ attempt }: AttemptProps): ReactNode {
  const { project, report } = attempt;
  const ending = endingOf(attempt);
  if (!ending) return null;
  return (
    <Notice
      tone="neutral"
      title={ending.title}
      action={report && <LinkButton href={routes.report(project, report.id)}>Open the report</LinkButton>}
    >
      {ending.reasons.map((reason) => (
        <p key={reason} className="whitespace-pre-line">
          {reason}
        </p>
      ))}
      <p className="text-muted">{ending.next}</p>
    </Notice>
  );
}

/** What a reader must know before the rest: what is happening, what went wrong, and how far to trust it. */
export function AttemptNotices({ attempt }: AttemptProps): ReactNode {
  const { project, status, external, error, missedChange, session } = attempt;
  return (
    <>
      {attempt.scripted && (
        <Notice tone="warning" title="A scripted model stood in for Claude">
          Its answers were written in advance, so this run says nothing about Claude.
        </Notice>
      )}
      {session?.sandbox?.sandboxed === false && (
        <Notice tone="warning" title="This run was not sandboxed">
          {session.sandbox.reason}
        </Notice>
      )}
      {external && <ExternalNotice attempt={attempt} />}
      {!external && status === "pending" && <WaitingNotice project={project} />}
      {!external && status !== "pending" && isOpen(status) && <Progress attempt={attempt} />}
      {missedChange && (
        <Notice tone="warning" title="The last change was not published">
          <p className="whitespace-pre-line">{missedChange}</p>
          {attempt.fixBranch && <p className="text-muted">The fix below is the earlier one, and still stands.</p>}
        </Notice>
      )}
      <EndingNotice attempt={attempt} />
      <ProposalCard attempt={attempt} />
      {error && (
        <Notice
          tone="danger"
          title="What went wrong"
          action={
            !external && (
              <div className="flex flex-wrap gap-2">
                {!attempt.review && <PatchLink attempt={attempt} />}
                <LinkButton href={routes.setup(project)}>Check the set-up</LinkButton>
              </div>
            )
          }
        >
          <p tabIndex={0} className="max-h-72 overflow-y-auto whitespace-pre-wrap">
            <AnsiText text={error} />
          </p>
        </Notice>
      )}
    </>
  );
}

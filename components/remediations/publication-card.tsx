"use client";

import { isOpen } from "@/lib/contracts/attempt";
import { useMutation, useQuery } from "@tanstack/react-query";
import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { useCan } from "@/components/shell/hooks";
import {
  Button,
  buttonClass,
  Card,
  ConfirmDialog,
  CopyButton,
  ErrorNotice,
  ExternalLink,
  Facts,
  Notice,
  StatusBadge,
  Time,
} from "@/components/ui";
import { shortCommit } from "@/lib/format";
import { useTRPC, useTRPCClient } from "@/lib/trpc/client";
import { REVIEWS } from "./looks";
import type { AttemptProps } from "./types";

function ApplyButton({ attempt }: AttemptProps): ReactNode {
  const { id, project, status, branch, fixBranch, review, heldCommit, proposal } = attempt;
  const client = useTRPCClient();
  const defaultBranch = useQuery(useTRPC().config.get.queryOptions({ project })).data?.settings.defaultBranch ?? branch;
  if (review !== "open" || !fixBranch || heldCommit || isOpen(status) || branch === defaultBranch) return null;
  return (
    <ConfirmDialog
      trigger={<Button variant="primary">Apply</Button>}
      title={`Put this fix on ${branch}?`}
      description={`${proposal === "waiting" ? "That approves the proposal. " : ""}The branch moves forward to the fix. If it has changed since the proof, the fix is first proven on its tip.`}
      confirm="Apply the fix"
      onConfirm={() => client["remediation.apply"].mutate({ id })}
    />
  );
}

export function PatchLink({ attempt: { id, hasPatch } }: AttemptProps): ReactNode {
  if (!hasPatch) return null;
  return (
    <a href={`/api/v1/attempts/${encodeURIComponent(id)}/patch`} download className={buttonClass()}>
      <Download /> Download the patch
    </a>
  );
}

function ReviewButtons({ attempt: { id, review, heldCommit, proposal } }: AttemptProps): ReactNode {
  const client = useTRPCClient();
  const change = useMutation(useTRPC().remediation.setReview.mutationOptions());
  if (review === "merged") return null;
  return (
    <>
      {!heldCommit && (
        <ConfirmDialog
          trigger={<Button>Mark as merged</Button>}
          title="Mark this fix as merged?"
          description={`${proposal === "waiting" ? "That approves the proposal. " : ""}Later runs of the branch then confirm or refute it. This merges nothing, and cannot be undone.`}
          confirm="It is merged"
          onConfirm={() => client.remediation.setReview.mutate({ id, review: "merged" })}
        />
      )}
      <Button
        pending={change.isPending}
        onClick={() => change.mutate({ id, review: review === "open" ? "closed" : "open" })}
      >
        {review === "open" ? "Mark as closed" : "Reopen"}
      </Button>
      <ErrorNotice error={change.error} />
    </>
  );
}

export function PublicationCard({ attempt }: AttemptProps): ReactNode {
  const { id, project, review, prUrl, prNumber, fixBranch, fixCommit, publishError, publishDueAt, heldCommit } =
    attempt;
  const commit = heldCommit ?? fixCommit;
  const trpc = useTRPC();
  const engineer = useCan("engineer");
  const publish = useMutation(trpc.remediation.publish.mutationOptions());
  const hasForge = useQuery(trpc.setup.status.queryOptions({ project })).data?.mode === "pull-request";
  const canPublish =
    engineer &&
    !attempt.external &&
    !heldCommit &&
    review === "open" &&
    !publishDueAt &&
    (publishError || (hasForge && !prUrl));
  const forgeTells = prUrl !== null && hasForge;
  return (
    <Card
      title={prUrl || publishDueAt || publishError ? "Pull request" : heldCommit ? "Held in Regreen" : "Branch"}
      actions={review && <StatusBadge look={REVIEWS[review]} />}
    >
      {publishError && (
        <Notice tone="danger" title={`The pull request could not be ${prUrl ? "updated" : "opened"}`}>
          <p className="line-clamp-6">{publishError}</p>
        </Notice>
      )}
      {publishDueAt && (
        <Notice>
          {publishError ? (
            <>
              Regreen tries again <Time value={publishDueAt} />.
            </>
          ) : (
            "Publishing the pull request…"
          )}
        </Notice>
      )}
      <Facts
        facts={{
          Link: prUrl && (
            <ExternalLink href={prUrl}>{prNumber === null ? prUrl : `Pull request #${prNumber}`}</ExternalLink>
          ),
          "Pushed to": fixBranch && (
            <span className="flex items-start gap-1">
              <code className="leading-5">{fixBranch}</code>
              <CopyButton text={fixBranch} label="Copy the branch's name" className="-my-1" />
            </span>
          ),
          "To merge into": <code>{attempt.branch}</code>,
          Commit: commit && <code>{shortCommit(commit)}</code>,
          Merged: attempt.mergedAt && <Time value={attempt.mergedAt} />,
        }}
      />
      <div className="flex flex-wrap gap-2 empty:hidden">
        {canPublish && (
          <Button variant="primary" pending={publish.isPending} onClick={() => publish.mutate({ id })}>
            {publishError ? "Publish again" : "Open a pull request"}
          </Button>
        )}
        {engineer && <ApplyButton attempt={attempt} />}
        <PatchLink attempt={attempt} />
        {engineer && review && !forgeTells && !(heldCommit && isOpen(attempt.status)) && (
          <ReviewButtons attempt={attempt} />
        )}
      </div>
      <ErrorNotice error={publish.error} />
    </Card>
  );
}

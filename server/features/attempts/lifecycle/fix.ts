// What happens to a fix once it is pushed: its publication, its review and CI's verdict. Only the merge of a
// proposal, and a branch that has moved under it, move the status.
import { isOpen } from "@/lib/contracts/attempt";
import type { ReviewState } from "@/server/platform";
import { approve, isUnanswered, opened } from "./proposal";
import type { State, Step } from "./step";

export type FixEvent =
  /** `found`: a person opened it, from a fix that was published as a branch. `fixBranch` is its head. */
  | { type: "pull-request-opened" | "pull-request-found"; fixBranch: string | null; prUrl: string; prNumber: number }
  | { type: "publication-requested" }
  /** `by` wants it on a branch that has moved, so a round begins that proves it there. */
  | { type: "branch-moved"; by: string }
  /** What that round allowed has been done. `outdated`: its pull request shows the branch from before that round. */
  | { type: "applying-ended"; refusal: string | null; outdated?: boolean }
  /** One process takes a publication that is due. After `until` another may. */
  | { type: "publication-claimed"; until: Date }
  | { type: "publication-done"; claimedUntil: Date }
  /** Without `retryAt` it is given up. */
  | { type: "publication-failed"; error: string; retryAt: Date | null }
  /** `by` is who merged it, as far as that is known. */
  | { type: "review-changed"; review: ReviewState; mergedAt?: Date; by: string }
  /** `fixCommit` is the fix that was judged. `failedOnSameCode`: the standing failure came from this very commit. */
  | { type: "rerun-judged"; fixCommit: string | null; reportId: string; passed: boolean; failedOnSameCode: boolean }
  | { type: "regressed"; fixCommit: string | null; reportId: string };

function changeReview(state: State, event: Extract<FixEvent, { type: "review-changed" }>, now: Date): Step | null {
  const { review, mergedAt = now, by } = event;
  // A merge is final.
  if (!state.review || state.review === "merged" || state.review === review) return null;
  // Held commits are on no branch that could be merged, and a runner may be about to push them.
  if (state.heldCommit && (review === "merged" || isOpen(state.status))) return null;
  const unanswered = isUnanswered(state);
  if (review === "open")
    return { set: { review, ...(unanswered && { proposal: "waiting" }) }, audit: { action: "fix.reopened" } };
  const [set, action] = [{ review, publishDueAt: null }, `fix.${review}`];
  if (review === "closed") return { set: { ...set, ...(unanswered && { proposal: "closed" }) }, audit: { action } };
  if (!unanswered) return { set: { ...set, mergedAt }, audit: { action } };

  const { results, status } = approve(state.results);
  const answer = { proposal: "approved", answeredBy: by, answeredAt: mergedAt } as const;
  return {
    set: { ...set, mergedAt, ...answer, ...(!isOpen(state.status) && { status, error: null }) },
    results,
    audit: { action: "proposal.approved", after: { commit: state.fixCommit, mergedBy: by } },
  };
}

export function nextOfFix(state: State, event: FixEvent, now: Date): Step | null {
  switch (event.type) {
    case "pull-request-opened":
    case "pull-request-found": {
      // Its proposal was rejected while the forge was being asked.
      if (event.fixBranch !== state.fixBranch) return { set: { closeDueAt: now, closeTries: 0 }, job: "close" };
      if (state.prUrl) return null;
      const set = { prUrl: event.prUrl, prNumber: event.prNumber };
      return event.type === "pull-request-found"
        ? { set }
        : { set, audit: { action: "pull-request.opened", after: set } };
    }
    case "branch-moved":
      if (isOpen(state.status) || state.external || state.review !== "open" || !state.fixBranch) return null;
      return { set: { ...opened(now), applyFor: event.by }, audit: { action: "fix.apply-requested" } };
    case "applying-ended": {
      if (!state.applyFor || isOpen(state.status)) return null;
      const set = { applyFor: null, missedChange: event.refusal };
      if (!event.outdated || state.review !== "open") return { set };
      return { set: { ...set, prUrl: null, prNumber: null, publishDueAt: now, publishTries: 0 }, job: "publish" };
    }
    case "publication-requested":
      if (state.review !== "open" || state.external || state.publishDueAt || state.heldCommit) return null;
      return {
        set: { publishDueAt: now, publishTries: 0, publishError: null },
        audit: { action: "pull-request.requested" },
        job: "publish",
      };
    case "publication-claimed":
      if (!state.publishDueAt || state.publishDueAt > now) return null;
      return { set: { publishDueAt: event.until, publishTries: state.publishTries + 1 } };
    case "publication-done":
      // A continued session may have pushed more meanwhile, and asked for another publication.
      if (state.publishDueAt?.getTime() !== event.claimedUntil.getTime()) return null;
      return { set: { publishDueAt: null, publishError: null } };
    case "publication-failed":
      return { set: { publishError: event.error, publishDueAt: state.review === "open" ? event.retryAt : null } };
    case "review-changed":
      return changeReview(state, event, now);
    case "rerun-judged": {
      // The first pass stands; until there is one, each report of other code replaces the last.
      const stands = state.rerunPassed === true || (state.rerunPassed === false && event.failedOnSameCode);
      if (stands || state.fixCommit !== event.fixCommit) return null;
      return { set: { rerunReportId: event.reportId, rerunPassed: event.passed } };
    }
    case "regressed":
      return state.regressedAt || state.fixCommit !== event.fixCommit
        ? null
        : { set: { regressedAt: now, regressedIn: event.reportId } };
  }
}

// An attempt's life as a pure function. A round begins when it is opened or continued, and ends once.
import { type EndStatus, endStatus, isOpen, type ProgressInput } from "@/lib/contracts/attempt";
import {
  isApproved,
  isProposal,
  type RepairResult,
  SCRIPTED_MODEL,
  type SignatureResult,
} from "@/lib/contracts/runner";
import { deadlineOf, type Limits, type Obstacle, whyOverdue } from "./deadline";
import { type FixEvent, nextOfFix } from "./fix";
import {
  approve,
  isUnanswered,
  nextOfProposal,
  NOT_HELD,
  opened,
  type ProposalEvent,
  proposedCommit,
  UNANSWERED,
} from "./proposal";
import type { State, Step } from "./step";

type Report = Pick<ProgressInput, "status" | "fixDescription" | "error"> & {
  pull?: { prUrl: string; prNumber: number | null };
};

export type AttemptEvent =
  /** A runner has claimed it, with this share of the day's budget. */
  | { type: "started"; shareUsd: number }
  | { type: "stage-reached"; stage: "investigating" | "verifying" }
  | { type: "model-answered"; model: string }
  /** A runner tells the attempt's total, and a terminal what it has added. */
  | { type: "cost-reported"; totalUsd: number }
  | { type: "terminal-spent"; usd: number }
  /** Its runner was lost or gave it back, and it waits for another. */
  | { type: "handed-over" }
  /** `publish`: the project's mode opens pull requests. */
  | { type: "finished"; result: RepairResult; publish: boolean }
  | { type: "cancel-requested" }
  /** No result will come: by a fault of the machinery or, without `error`, because it was cancelled. */
  | { type: "stopped"; error: string | null }
  | { type: "deadline-checked"; limits: Limits; obstacle: Obstacle }
  | { type: "continued" }
  | { type: "notes-added"; notes: string }
  /** These two come from another agent server. */
  | { type: "linked"; url: string }
  | ({ type: "reported" } & Report)
  | ProposalEvent
  | FixEvent;

const ended = (status: EndStatus, now: Date): Step["set"] => ({ status, completedAt: now, reservedUsd: 0 });

function spend({ costUsd, reservedUsd }: State, totalUsd: number): Step | null {
  const spentUsd = totalUsd - costUsd;
  if (spentUsd <= 0) return null;
  return { set: { costUsd: totalUsd, reservedUsd: Math.max(0, reservedUsd - spentUsd) }, spentUsd };
}

function describe(signatures: SignatureResult[]): string | null {
  const fixed = signatures.filter((each) => each.commit);
  const texts = (fixed.length > 0 ? fixed : signatures).map((each) => each.description ?? each.rootCause);
  return texts.filter(Boolean).join("\n\n") || null;
}

/** Where the commits of a result are, if that is news. */
function place(state: State, { pushed, held, refusedPatch }: RepairResult, publish: boolean, now: Date): Step {
  if (held) {
    const { baseCommit, headCommit: heldCommit, patch, bundle } = held;
    return { set: { baseCommit, heldCommit, patch, bundle, review: "open" } };
  }
  if (!pushed && refusedPatch && !state.heldCommit) return { set: { patch: refusedPatch } };
  if (!pushed) return { set: state.heldCommit ? { ...NOT_HELD, baseCommit: null, patch: null, review: null } : {} };
  if (pushed.headCommit === state.fixCommit) return { set: {} };
  return {
    set: {
      ...{ fixBranch: pushed.branch, baseCommit: pushed.baseCommit, fixCommit: pushed.headCommit, patch: pushed.patch },
      ...{ ...NOT_HELD, review: "open", rerunReportId: null, rerunPassed: null, regressedAt: null, regressedIn: null },
      ...{ publishDueAt: publish ? now : null, publishTries: 0 },
    },
    job: publish ? "publish" : undefined,
  };
}

/** What a result makes of the attempt's status, its commits and its proposal. */
function conclude(state: State, result: RepairResult, publish: boolean, now: Date): Step {
  const { signatures, pushed, held } = result;
  const proposes = Boolean(pushed ?? held) && signatures.some(isProposal);
  // Its draft was merged while it was being continued. What came after that is part of nothing.
  const late = proposes && state.review === "merged";
  const placed: Step = late ? { set: {} } : place(state, { ...result, held: proposes ? held : null }, publish, now);
  const ending = (status: EndStatus, set: Step["set"] = {}, results = signatures): Step => ({
    ...{ ...placed, results },
    set: { ...placed.set, ...ended(status, now), ...set },
  });

  if (!proposes) {
    const answerStands = state.proposal === "rejected" || (pushed && signatures.some(isApproved));
    return ending(result.status, answerStands ? {} : { proposal: null, ...UNANSWERED });
  }
  const pushedAsProposed = [pushed?.headCommit, pushed?.movedFrom].some((head) => head === proposedCommit(state));
  if (late || (state.proposal === "approved" && pushedAsProposed)) {
    const { status, results } = approve(signatures);
    return ending(status, {}, results);
  }
  const closed = (placed.set.review ?? state.review) === "closed";
  return ending("escalated", { proposal: closed ? "closed" : "waiting", ...UNANSWERED });
}

function finish(state: State, result: RepairResult, publish: boolean, now: Date): Step {
  const cost = spend(state, result.costUsd);
  // It was closed or merged while it was being proven on a new tip, so it is no longer wanted there.
  if (state.applyFor && state.review !== "open") {
    const stopped = stop(state, null, now);
    return { ...cost, ...stopped, set: { ...cost?.set, ...stopped.set, applyFor: null } };
  }
  const step = conclude(state, result, publish, now);
  const { error, missedChange = null } = result;
  const set = { ...cost?.set, ...step.set, error, missedChange, fixDescription: describe(result.signatures) };
  return { ...cost, ...step, set, tests: { outcome: "not_attempted" } };
}

/** A fix that it published before being continued still stands, and so does a proposal. */
function stop(state: State, error: string | null, now: Date): Step {
  // A fault of the machinery says nothing about the tests, so they stay eligible.
  const tests = { outcome: error ? "not_attempted" : "cancelled" } as const;
  if (isUnanswered(state) || state.heldCommit) {
    // An approval whose push never happened is asked for again.
    const proposal = state.proposal === "closed" ? "closed" : "waiting";
    return { set: { ...ended("escalated", now), error, proposal, ...UNANSWERED }, tests };
  }
  const unpublished = error ? "failed" : "cancelled";
  return {
    set: { ...ended(!state.fixBranch ? unpublished : state.allFixed ? "fixed" : "partial", now), error },
    tests,
  };
}

function timeOut(state: State, limits: Limits, obstacle: Obstacle, now: Date): Step | null {
  const deadline = deadlineOf(state, limits);
  if (!deadline || deadline > now) return null;
  const reason = whyOverdue(state, limits, obstacle);
  const step = stop(state, reason, now);
  return { ...step, set: { ...step.set, timedOut: true }, audit: { action: "attempt.timed-out", after: { reason } } };
}

/** Reports may come twice or out of order. An ended attempt keeps its status, unless a deadline gave it that. */
function report(state: State, { status, fixDescription, error, pull }: Report, now: Date): Step | null {
  const details = { ...pull, fixDescription: fixDescription ?? state.fixDescription, error: error ?? state.error };
  const result = endStatus.safeParse(status).data;
  if (!result) return isOpen(state.status) ? { set: { ...details, status } } : null;

  // A `partial` does not say which tests it fixed, so CI has to confirm them all.
  const outcome = result === "partial" ? "fixed" : result;
  const review = state.review ?? (outcome === "fixed" && (pull ?? state.prUrl) ? "open" : null);
  const set = { ...details, review };
  if (isOpen(state.status)) return { set: { ...set, ...ended(result, now) }, tests: { outcome } };
  if (!state.timedOut) return result === state.status ? { set } : null;
  return {
    set: { ...set, ...ended(result, now), error: error ?? null, timedOut: false },
    tests: { outcome, replace: true },
    audit: { action: "attempt.reported-late", after: { status: result } },
  };
}

/** Null when the event does not apply to this state, as when it comes twice or too late. */
export function next(state: State, event: AttemptEvent, now: Date): Step | null {
  const { status, external } = state;
  const open = isOpen(status);
  const running = open && !external && status !== "pending";
  switch (event.type) {
    case "started":
      if (external || status !== "pending") return null;
      // A take-over keeps the first start, so that going from runner to runner wins no time.
      return { set: { status: "investigating", startedAt: state.startedAt ?? now, reservedUsd: event.shareUsd } };
    case "stage-reached":
      return running ? { set: { status: event.stage } } : null;
    case "model-answered":
      // Once scripted, always labelled so.
      return { set: { model: event.model, scripted: state.scripted || event.model === SCRIPTED_MODEL } };
    case "cost-reported":
      return spend(state, event.totalUsd);
    case "terminal-spent":
      return spend(state, state.costUsd + event.usd);
    case "handed-over":
      return running ? { set: { status: "pending", reservedUsd: 0 } } : null;
    case "finished":
      return running ? finish(state, event.result, event.publish, now) : null;
    case "cancel-requested":
      return open ? { set: { applyFor: null }, audit: { action: "attempt.cancelled" } } : null;
    case "stopped":
      return open ? stop(state, event.error, now) : null;
    case "deadline-checked":
      return timeOut(state, event.limits, event.obstacle, now);
    case "continued":
      return open || external ? null : { set: { ...opened(now), applyFor: null } };
    case "notes-added":
      return { set: { notes: [state.notes, event.notes].filter(Boolean).join("\n\n") } };
    case "linked":
      return external && !state.externalUrl ? { set: { externalUrl: event.url } } : null;
    case "reported":
      return external ? report(state, event, now) : null;
    case "approved":
    case "rejected":
    case "closing-claimed":
    case "closing-ended":
      return nextOfProposal(state, event, now);
    default:
      return nextOfFix(state, event, now);
  }
}

import { z } from "zod";
import { cause, endStatus, testOutcome } from "./attempt";
import { observeInput } from "./evidence";
import { notificationPayload } from "./notification";
import { repairSettings } from "./project-settings";
import { proofProgress, proofResult } from "./proof";
import { outcome } from "./results";

export const LEASE_SECONDS = 120;
/** How long the server may hold a call that has no news. */
export const HOLD_SECONDS = { claim: 10, poll: 5 } as const;
export const MAX_TURN_CHARS = 64_000;
export const MAX_EVENTS_PER_CALL = 100;

const id = z.string().min(1).max(200);
const count = z.number().int().nonnegative();
const amount = z.number().nonnegative();

/** `id` is the session's or the check's. Every call with a lease that lapsed or was replaced answers CONFLICT. */
export const lease = z.object({ id, leaseId: id });
export type Lease = z.infer<typeof lease>;

/** `reason` says why there is none, and what to do. */
export const sandboxState = z.object({ sandboxed: z.boolean(), reason: z.string().nullable() });
export type SandboxState = z.infer<typeof sandboxState>;

export const runnerInfo = z.object({
  /** Stays the same across restarts with the same work directory, where Claude's own sessions are kept. */
  id,
  host: z.string().max(300),
  capabilities: z.object({
    modelKey: z.boolean(),
    sandbox: sandboxState,
    tmux: z.boolean(),
    browser: z.boolean(),
    git: z.boolean(),
  }),
});
export type RunnerInfo = z.infer<typeof runnerInfo>;

/**
 * One entry of a transcript. `prompt` is what Regreen told the model. A tool call's `text` is its input as JSON, and
 * `toolUseId` pairs it with its result. The server stores a chat message's own turn; a runner never sends it back.
 */
export const turn = z.object({
  actor: z.enum(["user", "agent", "system"]),
  kind: z.enum(["text", "prompt", "tool_call", "tool_result"]),
  text: z.string().max(MAX_TURN_CHARS),
  tool: z.string().nullish(),
  toolUseId: z.string().nullish(),
  isError: z.boolean().nullish(),
});
export type Turn = z.infer<typeof turn>;

export const confidence = z.enum(["low", "medium", "high"]);

/** In USD, for one signature over all its rounds. */
export const conversationCosts = z.object({ fixer: amount, hiddenTests: amount, review: amount });
export type ConversationCosts = z.infer<typeof conversationCosts>;

/**
 * A proposal is a result with the outcome `escalated`, `commit` set, and a proof whose status is `NEEDS_REVIEW`. The
 * proof holds its questions, and its review an `unsound` that still stands. Its commit stays in the clone as a fix's
 * does, and its tests are `escalated`. Approval makes the outcome `fixed` and leaves the proof as it is.
 */
export const signatureResult = z.object({
  signature: z.string(),
  outcome: testOutcome,
  /** Why it ended so, in a sentence or two. */
  reason: z.string(),
  cause: cause.nullable(),
  confidence: confidence.nullable(),
  rootCause: z.string().nullable(),
  evidence: z.array(z.string()),
  /** What the fix does, or what a person should try. */
  description: z.string().nullable(),
  /** The last change tried, masked for display. It was kept only if `commit` is set. */
  diff: z.string().nullable(),
  commit: z.string().nullable(),
  proof: proofResult.nullable(),
  rounds: count,
  /** Names the change in one line, as a commit's subject does. */
  title: z.string().nullish(),
  /** What Claude itself is unsure of, in its own words. */
  doubts: z.array(z.string()).optional(),
  costs: conversationCosts.optional(),
  /** The hidden tests that fail with the change, masked. For people: they go into no prompt and no transcript. */
  hiddenFailures: z.array(z.object({ name: z.string(), error: z.string() })).optional(),
  /** Every failure of this signature. Those that the proof did not cover are `not_attempted`. */
  tests: z.array(z.object({ failureId: id, outcome: testOutcome })),
});
export type SignatureResult = z.infer<typeof signatureResult>;

export function isProposal({ outcome, commit, proof }: Pick<SignatureResult, "outcome" | "commit" | "proof">): boolean {
  return outcome === "escalated" && commit !== null && proof?.status === "NEEDS_REVIEW";
}

/** A proposal as it stands once a person has said yes. Its tests are fixed as far as their reruns passed. */
export function asApproved(result: SignatureResult): SignatureResult {
  if (!isProposal(result)) return result;
  const passes = (failureId: string): boolean => {
    const proofs =
      result.proof?.tests.filter(({ id, status }) => id === failureId && status !== "NOT_REPRODUCED") ?? [];
    return proofs.length > 0 && proofs.every(({ status }) => status === "PASSED" || status === "NEEDS_REVIEW");
  };
  const tests = result.tests.map((test) => (passes(test.failureId) ? { ...test, outcome: "fixed" as const } : test));
  return { ...result, outcome: "fixed", tests };
}

/** A fix that a person approved. It is never called proven. */
export function isApproved({ outcome, proof }: Pick<SignatureResult, "outcome" | "proof">): boolean {
  return outcome === "fixed" && proof?.status === "NEEDS_REVIEW";
}

export const pushedFix = z.object({
  branch: z.string(),
  baseCommit: z.string(),
  headCommit: z.string(),
  /** All commits, for `git am`. */
  patch: z.string(),
  /** The head as it was proven, if that was on the merge that CI tested. */
  movedFrom: z.string().optional(),
});
export type PushedFix = z.infer<typeof pushedFix>;

/** Commits that were not pushed. `bundle` is a git bundle of them in base64, so any runner can push the very same. */
export const heldFix = pushedFix.omit({ branch: true, movedFrom: true }).extend({ bundle: z.string() });
export type HeldFix = z.infer<typeof heldFix>;

/** A commit for the forge to make. `contents` is base64, or null for a file that goes. */
export const signedCommit = z.object({
  branch: z.string(),
  parent: z.string().regex(/^[\da-f]{40,64}$/),
  message: z.string(),
  files: z.array(z.object({ path: z.string(), contents: z.string().nullable() })),
});
export type SignedCommit = z.infer<typeof signedCommit>;

/** The `missedChange` of a fix that is no longer needed. */
export const MENDED_MEANWHILE = "A newer push has mended the tests, so the fix is not needed.";

export const failureHistory = z.object({
  classReason: z.string(),
  lastPassingCommit: z.string().nullable(),
  firstFailingCommit: z.string().nullable(),
  /** Newest first. */
  recent: z.array(outcome),
  /** One test of each file that ran just before it in this failure's run, the latest first. */
  ranAfter: z.array(z.object({ file: z.string(), title: z.string() })).optional(),
});
export type FailureHistory = z.infer<typeof failureHistory>;

/** What an unsuccessful attempt did about one of this notification's signatures. */
export const earlierAttempt = z.object({
  signature: z.string(),
  /** Such as "escalated" or "pull request closed unmerged". */
  ending: z.string(),
  reason: z.string().nullish(),
  description: z.string().nullish(),
  diff: z.string().nullish(),
});
export type EarlierAttempt = z.infer<typeof earlierAttempt>;

/**
 * `continued`: it had ended, and `poll` has the new message. `taken-over`: a runner lost it or gave it back.
 * `prove`: an engineer asks for the proof of what was changed in its terminal.
 * `approved`: the held commits are to be pushed. `rejected`: its proposal was, so it begins again from the base.
 * `moved`: its fix is to be applied, and the branch has moved, so it is proven again on the tip.
 */
export const resumeReason = z.enum(["continued", "taken-over", "prove", "approved", "rejected", "moved"]);
export type ResumeReason = z.infer<typeof resumeReason>;

/** A person's no to a proposal: the change in behaviour was not meant, so the cause is the product. */
export const rejection = z.object({
  signature: z.string(),
  questions: z.array(z.string()),
  /** The refused change, masked. It is no longer in the clone. */
  diff: z.string().nullable(),
  notes: z.string(),
});
export type Rejection = z.infer<typeof rejection>;

export const storedSession = z.object({
  reason: resumeReason,
  /** With `prove`, the engineer's account of the change. */
  description: z.string().nullish(),
  /** Oldest first. The latest 200 are enough. */
  turns: z.array(turn),
  signatures: z.array(signatureResult),
  pushed: pushedFix.nullable(),
  /**
   * Oldest first. Whatever `reason` is, a signature named here is proven with the cause `code`, and Claude is told the
   * notes. Its stored result has lost its `commit`.
   */
  rejections: z.array(rejection).optional(),
  /** How many proposals were rejected. Each leaves its branch behind, since a runner never forces. */
  rejectedCount: count.optional(),
  held: heldFix.nullish(),
  costUsd: amount,
});
export type StoredSession = z.infer<typeof storedSession>;

export const resolvedSettings = repairSettings.extend({ mode: repairSettings.shape.mode.exclude(["auto"]) });
export type ResolvedSettings = z.infer<typeof resolvedSettings>;

const workBase = { lease, settings: resolvedSettings, maskPatterns: z.array(z.string()) };

export const repairWork = z.object({
  kind: z.literal("repair"),
  ...workBase,
  attemptId: id,
  attemptUrl: z.string(),
  notification: notificationPayload,
  manual: z.boolean(),
  /** The share of the project's daily budget that is reserved for this lease. */
  budgetLeftUsd: z.number(),
  /** By failure id. A failure that this server never stored has none. */
  histories: z.record(z.string(), failureHistory),
  earlierAttempts: z.array(earlierAttempt),
  /** Null the first time a session is claimed. */
  stored: storedSession.nullable(),
});
export type RepairWork = z.infer<typeof repairWork>;

export const checkWork = z.object({ kind: z.literal("check"), ...workBase, project: z.string() });
export type CheckWork = z.infer<typeof checkWork>;

export const work = z.discriminatedUnion("kind", [repairWork, checkWork]);
export type Work = z.infer<typeof work>;

/** What the host of a terminal holds: the lease on its session, and the token for its hooks. */
export const terminalLease = z.object({ lease, hookToken: z.string() });
export type TerminalLease = z.infer<typeof terminalLease>;

/** `repair` is the attempt in whose clone it opens. Only the id of that lease means anything. */
export const terminalWork = terminalLease.extend({ repair: repairWork });
export type TerminalWork = z.infer<typeof terminalWork>;

export const checkStep = z.object({
  step: z.enum(["clone", "setup", "framework", "push", "key", "sandbox"]),
  /** A warning does not stop repairs. A step is skipped when one it needs has failed. */
  status: z.enum(["ok", "warning", "failed", "skipped"]),
  /** What was found or, unless ok, what is wrong and what to do. */
  message: z.string(),
});
export type CheckStep = z.infer<typeof checkStep>;

export const runnerEvent = z.discriminatedUnion("type", [
  z.object({ type: z.literal("turn"), turn }),
  z.object({ type: z.literal("stage"), stage: z.enum(["investigating", "verifying"]) }),
  /** Replaces the previous progress. Round 0 is the reproduction. */
  z.object({ type: z.literal("proof"), signature: z.string(), round: count, progress: proofProgress }),
  /** The session's total so far, `stored.costUsd` included. */
  z.object({ type: z.literal("cost"), costUsd: amount }),
  z.object({ type: z.literal("model"), model: z.string() }),
  z.object({ type: z.literal("sandbox"), sandbox: sandboxState }),
  z.object({
    type: z.literal("command"),
    commandId: id,
    status: z.enum(["PROCESSING", "COMPLETE", "FAILED"]),
    error: z.string().nullish(),
  }),
  /** Replaces an earlier result of the same signature. Nothing is pushed until `finish`. */
  z.object({ type: z.literal("signature"), result: signatureResult }),
]);
export type RunnerEvent = z.infer<typeof runnerEvent>;

export const chatMessage = z.object({ id, text: z.string() });
export type ChatMessage = z.infer<typeof chatMessage>;

export const repairResult = z.object({
  status: endStatus,
  /** What is wrong and what to do. Set when the status is `failed`, or when a fault left a proposal as it was. */
  error: z.string().nullable(),
  /** Why this round's change was not kept, when the rest of the result does not show that. */
  missedChange: z.string().optional(),
  /** Every signature of the notification, in order. */
  signatures: z.array(signatureResult),
  /** Set when the status is `fixed` or `partial`. With a proposal among the signatures, either this or `held` is. */
  pushed: pushedFix.nullable(),
  held: heldFix.nullish(),
  /** The commits, for `git am`, if the repository refused their push. */
  refusedPatch: z.string().optional(),
  /** The session's total, `stored.costUsd` included. */
  costUsd: amount,
  /** Of this lease only. `testsMs` includes the set-up command; the rest of the total is Regreen's own share. */
  time: z.object({ modelMs: amount, testsMs: amount, totalMs: amount }),
});
export type RepairResult = z.infer<typeof repairResult>;

/** The name that the tests' stand-in for the model answers with. Pages label such a run as scripted. */
export const SCRIPTED_MODEL = "scripted-model";

const nothing = z.unknown();

/** The tRPC mutations `runner.*`. A runner repeats a call whose answer was lost, so each is safe to receive twice. */
export const runnerCalls = {
  claim: {
    input: z.object({ runner: runnerInfo, projects: z.array(z.string()).optional(), wait: z.boolean() }),
    output: work.nullable(),
  },
  /**
   * Renews a lease of either kind. Gives the messages that are neither COMPLETE nor FAILED nor among `known`, oldest
   * first. With `wait`, the server holds the call until there is one, or a cancellation.
   */
  poll: {
    input: z.object({ lease, known: z.array(id), wait: z.boolean() }),
    output: z.object({ cancelled: z.boolean(), messages: z.array(chatMessage) }),
  },
  /** `seq` counts from 1 within a lease. The server ignores those it already has. */
  emit: {
    input: z.object({
      lease,
      events: z.array(z.object({ seq: z.number().int().positive(), event: runnerEvent })).max(MAX_EVENTS_PER_CALL),
    }),
    output: nothing,
  },
  /** CI's stored evidence of one of the session's failures, as the JSON of an `Observation`. Null when it has none. */
  observe: {
    input: observeInput.extend({ lease, failureId: id }),
    output: z.string().nullable(),
  },
  /** A short-lived token for the project's repository, if the server has an App there. */
  gitToken: { input: z.object({ lease }), output: z.object({ token: z.string(), apiUrl: z.string() }).nullable() },
  /** Where the repository wants signed commits. Gives the commit's id, or null if this forge signs none. */
  commit: { input: signedCommit.extend({ lease }), output: z.string().nullable() },
  /** A message that is still COMMANDED came too late for this lease: the server continues the session with it. */
  finish: { input: z.object({ lease, result: repairResult }), output: nothing },
  finishCheck: { input: z.object({ lease, steps: z.array(checkStep) }), output: nothing },
  /** Gives unfinished work back at once, for another runner to take over. */
  release: { input: z.object({ lease, reason: z.string() }), output: nothing },
  /** Apart from `claim`, so that terminals and repairs never wait for each other. `open`: the sessions that it hosts. */
  claimTerminal: {
    input: z.object({
      runner: runnerInfo,
      projects: z.array(z.string()).optional(),
      open: z.array(id),
      wait: z.boolean(),
    }),
    output: terminalWork.nullable(),
  },
  /** Registers a terminal that belongs to no attempt, which the caller starts itself. */
  hostTerminal: {
    input: z.object({
      sessionId: z.uuid(),
      project: z.string(),
      title: z.string().min(1).max(500),
      host: z.string().max(300),
    }),
    output: terminalLease,
  },
  /** Whether the hooks have told of Claude's start or, for a command, that it was taken or `answered`. Held for a second. */
  heard: {
    input: z.object({ lease, commandId: id.optional(), answered: z.boolean().optional() }),
    output: z.boolean(),
  },
  /** Without a reason, it was closed because the server asked. */
  endTerminal: { input: z.object({ lease, reason: z.string().max(10_000).nullable() }), output: nothing },
} as const;

export type RunnerCall = keyof typeof runnerCalls;
export type RunnerInput<Call extends RunnerCall> = z.infer<(typeof runnerCalls)[Call]["input"]>;
export type RunnerOutput<Call extends RunnerCall> = z.infer<(typeof runnerCalls)[Call]["output"]>;

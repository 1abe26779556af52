import type { TestOutcome } from "@/lib/contracts/attempt";
import {
  type HeldFix,
  isProposal,
  type PushedFix,
  type RepairResult,
  type SignatureResult,
} from "@/lib/contracts/runner";
import { messageOf } from "@/lib/errors";
import { checkModelKey } from "../claude/check-model-key";
import { describeCap } from "../claude/read-ending";
import { PushRefused } from "../git/remote";
import { Problem } from "../problem";
import { prepareClone, settleClone } from "./clone";
import { decideStatus, type FailureGroup, groupFailures, isWhollyFixed, resultOf, withoutVerdict } from "./decisions";
import { admitToLine, fetchFixLine, type FixLine, holdFixLine, isKept, mustHold, pushFixLine } from "./fix-line";
import { followBranch } from "./follow-branch";
import { proveClone } from "./prove-clone";
import { repairSignature } from "./repair-signature";
import type { Session } from "./session";

/** How far a repair has come. It outlives an error, so that every ending can be reported. */
interface Progress {
  groups: FailureGroup[];
  results: Map<string, SignatureResult>;
  pushed: PushedFix | null;
  held: HeldFix | null;
  /** Results that the server is told of only together with their commits. */
  untold: SignatureResult[];
  /** The signatures that are begun, or kept but not yet pushed or held. */
  open: Set<FailureGroup>;
  /** Why a change was not kept, where `results` may go on showing an earlier fix. */
  missed?: string;
}

/** Those within the session's limit that have no fix for some test. With none left, a message is about the last fix. */
function chooseGroups(groups: FailureGroup[], fixed: SignatureResult[]): FailureGroup[] {
  const done = fixed.filter(isWhollyFixed);
  const unfixed = groups.filter((group) => !done.some(({ signature }) => signature === group.signature));
  return unfixed.length > 0 ? unfixed : groups.slice(-1);
}

/** A fix or a proposal stays, whatever becomes of a later try to amend it. */
function record({ held, work }: Session, progress: Progress, result: SignatureResult): void {
  const { results, untold } = progress;
  if (!isKept(result) && isKept(results.get(result.signature))) {
    if (result.diff) progress.missed ??= result.reason;
    return;
  }
  results.set(result.signature, result);
  // Should this runner be lost, a waiting proposal must still show the change that an approval would publish.
  if (isKept(result) && work.stored?.signatures.some(isProposal)) untold.push(result);
  else held.emit({ type: "signature", result });
}

async function push(session: Session, progress: Progress, line: FixLine): Promise<void> {
  for (const result of progress.untold) session.held.emit({ type: "signature", result });
  progress.pushed = await pushFixLine(session, line);
  progress.held = null;
}

/** The commits go out together or not at all, since a later one was proven on top of the earlier. */
async function deliver(session: Session, progress: Progress, line: FixLine): Promise<void> {
  if (mustHold(session, line, [...progress.results.values()])) progress.held = await holdFixLine(session, line);
  else await push(session, progress, line);
}

/** "Prove and publish": the change comes from a terminal, and Claude is not asked. */
async function publishClone(
  session: Session,
  progress: Progress,
  line: FixLine,
  groups: FailureGroup[],
): Promise<void> {
  for (const group of groups) progress.open.add(group);
  const { results, proven, missed } = await proveClone(session, line, { groups, all: progress.groups });
  const admitted = results.map((result) => admitToLine(line, result));
  const barred = admitted.find((result, index) => isKept(results[index]) && !isKept(result));
  if (barred) session.say(barred.reason);
  progress.missed = barred?.reason ?? missed;
  // There is one commit, so what is barred for one signature is barred for all.
  for (const result of admitted) if (!barred || !isKept(result)) record(session, progress, result);
  if (proven && !barred) {
    await deliver(session, progress, { ...line, head: proven.head });
    await settleClone(session, proven);
  }
  progress.open.clear();
}

/** The earlier fix stands unless the new one is pushed. */
async function proveOnTip(session: Session, progress: Progress, line: FixLine): Promise<void> {
  const followed = await followBranch(session, line, progress.groups);
  if ("missed" in followed) return session.say((progress.missed = followed.missed));
  progress.pushed = await pushFixLine(session, followed.line);
  for (const result of followed.results) progress.results.set(result.signature, result);
}

async function workOn(session: Session, progress: Progress): Promise<void> {
  const { site, work, held } = session;
  const { results, open } = progress;
  const { stored } = work;
  if (stored?.reason === "approved") return push(session, progress, await fetchFixLine(session));
  const key = await checkModelKey(site.config.model);
  if (key.status === "failed") throw new Problem(key.message);

  const line = await fetchFixLine(session);
  for (const result of line.fixed) results.set(result.signature, result);
  if (stored?.reason === "moved") return proveOnTip(session, progress, line);
  if (stored && line.unreported && line.fixed.some(({ commit }) => commit === line.head)) {
    // A runner pushed this and died. Only a message is still to be answered.
    for (const result of stored.signatures) results.set(result.signature, result);
    await push(session, progress, line);
    if (stored.reason !== "continued") return;
  }

  session.say(`Working on ${work.notification.branch} at ${line.head.slice(0, 7)}.`);
  const groups = chooseGroups(progress.groups.slice(0, site.settings.maxSignatures), line.fixed);
  if (stored?.reason === "prove") return publishClone(session, progress, line, groups);
  let clone = await prepareClone(session, line.head);
  for (const group of groups) {
    if (session.budgetLeftUsd() <= 0) {
      const usedUp = describeCap("cost", { ...site.settings, budgetLeftUsd: 0 });
      if (session.spent.costUsd === 0) throw new Problem(usedUp);
      session.say(usedUp);
      break;
    }
    open.add(group);
    const fixed = [...results.values()].filter(isKept);
    const repaired = await repairSignature(session, { group, groups: progress.groups, base: line.base, clone, fixed });
    const result = admitToLine(line, repaired.result);
    if (isKept(result) || !isKept(repaired.result)) clone = repaired.clone;
    await settleClone(session, clone);
    if (!isKept(result)) {
      open.delete(group);
      session.say(result.reason);
    }
    record(session, progress, result);
    if (repaired.endsAttempt && result.outcome === "failed") held.inbox.fail(result.reason);
    if (repaired.endsAttempt) break;
  }
  if (clone.head !== line.head) await deliver(session, progress, { ...line, head: clone.head });
  open.clear();
}

/** What earlier leases settled. A commit that was neither pushed nor held is lost with its runner. */
function storedResults({ work: { stored } }: Session): Map<string, SignatureResult> {
  const kept = stored?.signatures.filter((result) => !isKept(result) || (stored.pushed ?? stored.held)) ?? [];
  return new Map(kept.map((result) => [result.signature, result]));
}

function endOpenWork(session: Session, { open, results }: Progress, outcome: TestOutcome, reason: string): void {
  const before = storedResults(session);
  for (const group of open) {
    const earlier = before.get(group.signature);
    results.set(
      group.signature,
      earlier && isKept(earlier) ? earlier : resultOf(group, outcome, reason, results.get(group.signature)),
    );
  }
}

/** Works on a session to its end. Throws only when there is nothing to report: at shutdown, or with the lease lost. */
export async function runRepair(session: Session): Promise<RepairResult> {
  const { site, work, held, spent } = session;
  const started = performance.now();
  const groups = groupFailures(work.notification.failedTests, site.settings.maxTestsPerSignature);
  const progress: Progress = {
    groups,
    results: storedResults(session),
    pushed: work.stored?.pushed ?? null,
    held: work.stored?.held ?? null,
    untold: [],
    open: new Set(),
  };
  let stop: { outcome: "failed" | "cancelled"; reason: string } | undefined;
  let refusedPatch: string | undefined;
  held.emit({ type: "sandbox", sandbox: site.sandbox });
  held.emit({ type: "stage", stage: "investigating" });

  try {
    await workOn(session, progress);
  } catch (error) {
    if (held.stopReason() === "lost" || held.stopReason() === "shutdown") throw error;
    const problem = error instanceof Problem ? error.message : `The runner failed. ${messageOf(error)}`;
    stop = held.stopReason()
      ? { outcome: "cancelled", reason: "The attempt was cancelled." }
      : { outcome: "failed", reason: site.clean.text(problem) };
    if (error instanceof PushRefused) refusedPatch = error.patch;
    if (work.stored?.reason === "moved") progress.missed = stop.reason;
    endOpenWork(session, progress, stop.outcome, stop.reason);
    if (stop.outcome === "failed" && !(error instanceof Problem))
      for (const { signature } of progress.open) {
        const result = progress.results.get(signature);
        if (result && !isKept(result)) progress.results.set(signature, withoutVerdict(result));
      }
    session.say(stop.reason);
  }
  // The server would start the session again for a message left waiting, and it would end the same way.
  if (stop || spent.modelMs === 0) held.inbox.fail(stop?.reason ?? "The session ended before Claude could read this.");

  const signatures = groups.map(
    (group) =>
      progress.results.get(group.signature) ?? resultOf(group, "not_attempted", "The session did not reach it."),
  );
  const proposes = Boolean(progress.pushed ?? progress.held) && signatures.some(isProposal);
  // A terminal that took over before any result, and gave nothing to prove, leaves the attempt as it was stopped.
  const ending = progress.missed && progress.results.size === 0 ? "cancelled" : decideStatus(signatures);
  const status = proposes ? "escalated" : stop && !progress.pushed ? stop.outcome : ending;
  const failure = stop?.reason ?? signatures.find(({ outcome }) => outcome === "failed")?.reason;
  return {
    status,
    error: status === "failed" || (proposes && stop?.outcome === "failed") ? (failure ?? null) : null,
    missedChange: progress.missed,
    signatures,
    pushed: progress.pushed,
    held: progress.held,
    refusedPatch,
    costUsd: session.totalCostUsd(),
    // A run for a trace is taken off Claude's time, and can outlast the turn that asked for it.
    time: { modelMs: Math.max(0, spent.modelMs), testsMs: spent.testsMs, totalMs: performance.now() - started },
  };
}

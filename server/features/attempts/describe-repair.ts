import { notificationPayload } from "@/lib/contracts/notification";
import { type ProjectSettings, repairSettings } from "@/lib/contracts/project-settings";
import {
  type EarlierAttempt,
  type FailureHistory,
  isApproved,
  isProposal,
  type RepairWork,
  type ResolvedSettings,
  resumeReason,
  type RunnerInput,
  type SignatureResult,
  signatureResult,
  type StoredSession,
  turn,
} from "@/lib/contracts/runner";
import { AppError } from "@/lib/errors";
import { routes } from "@/lib/routes";
import { observeFailure } from "@/server/features/evidence";
import { type Config, getConfig, getServerSettings } from "@/server/features/projects";
import { asRepair, leaseLapsed, underLease } from "@/server/features/sessions";
import { recentResults, type ReportedFailure } from "@/server/features/tests";
import { forgeFor } from "@/server/forges";
import type { Attempt, Db, Deps, Env, Failure, Session } from "@/server/platform";
import { rejectionsOf, resultsOf } from "./lifecycle/store";

/** The project's mode, lowered to what its set-up allows. */
export function resolveMode(env: Env, settings: ProjectSettings): ResolvedSettings["mode"] {
  if (settings.mode === "diagnose" || settings.mode === "branch") return settings.mode;
  return forgeFor(env, settings).pulls ? "pull-request" : "branch";
}

const STORED_TURNS = 200;
const EARLIER_ATTEMPTS = 6;
const RECENT_RESULTS = 20;

const ranAfter = ({ reported }: Pick<Failure, "reported">): number[] =>
  (reported as ReportedFailure | null)?.ranAfter ?? [];

async function historiesOf(
  db: Db,
  { projectId, branch }: Attempt,
  ids: string[],
): Promise<Record<string, FailureHistory>> {
  const failures = await db.failure.findMany({
    where: { projectId, id: { in: ids } },
    omit: { message: true, stack: true },
  });
  const tests = failures.map((failure) => failure.testNumber);
  const results = await recentResults(db, { projectId, branch, tests, limit: RECENT_RESULTS });
  const others = await db.test.findMany({ where: { projectId, number: { in: failures.flatMap(ranAfter) } } });
  const names = new Map(others.map(({ number, file, titlePath }) => [number, { file, title: titlePath.at(-1) ?? "" }]));
  return Object.fromEntries(
    failures.map((failure) => [
      failure.id,
      {
        classReason: failure.reason,
        lastPassingCommit: failure.lastPassCommit,
        firstFailingCommit: failure.firstFailCommit,
        recent: results.get(failure.testNumber)?.map((result) => result.outcome) ?? [],
        ranAfter: ranAfter(failure).flatMap((number) => names.get(number) ?? []),
      },
    ]),
  );
}

function endingOf({ review, regressedAt, rerunPassed }: Attempt, result: SignatureResult): string | null {
  const { outcome } = result;
  if (isProposal(result)) return review === "closed" ? "proposal closed without an answer" : null;
  if (outcome !== "fixed") return outcome === "cancelled" || outcome === "not_attempted" ? null : outcome;
  const standing = isApproved(result) ? "approved" : "proven";
  if (regressedAt) return `${standing}, but the failure returned`;
  if (rerunPassed === false) return `${standing}, but CI did not pass`;
  return review === "closed" ? "pull request closed unmerged" : null;
}

async function earlierAttempts(db: Db, attempt: Attempt, signatures: string[]): Promise<EarlierAttempt[]> {
  const tests = await db.attemptTest.findMany({
    where: { projectId: attempt.projectId, signature: { in: signatures }, attemptId: { not: attempt.id } },
    select: { attemptId: true },
    distinct: "attemptId",
    orderBy: { attemptId: "desc" },
    take: EARLIER_ATTEMPTS,
  });
  const fixes = await db.attemptFix.findMany({
    where: { attemptId: { in: tests.map((test) => test.attemptId) }, signature: { in: signatures } },
    include: { attempt: true },
  });
  return fixes.flatMap((fix) => {
    const result = signatureResult.parse(fix.result);
    const { signature, reason, description, diff } = result;
    const ending = endingOf(fix.attempt, result);
    return ending ? [{ signature, ending, reason, description, diff }] : [];
  });
}

async function storedOf(db: Db, session: Session, attempt: Attempt): Promise<StoredSession | null> {
  if (!session.resume) return null;
  const terminal = await db.terminal.findUnique({ where: { attemptId: attempt.id } });
  const turns = await db.turn.findMany({
    where: { sessionId: { in: terminal ? [session.id, terminal.sessionId] : [session.id] } },
    orderBy: { id: "desc" },
    take: STORED_TURNS,
  });
  const rejected = rejectionsOf(attempt);
  const { fixBranch: branch, baseCommit, fixCommit: headCommit, patch, heldCommit, bundle, costUsd } = attempt;
  return {
    reason: resumeReason.parse(session.resume),
    description: terminal?.description,
    turns: turns.reverse().map((each) => turn.parse(each)),
    signatures: await resultsOf(db, attempt.id),
    pushed: branch && baseCommit && headCommit && patch ? { branch, baseCommit, headCommit, patch } : null,
    held: baseCommit && heldCommit && patch && bundle ? { baseCommit, headCommit: heldCommit, patch, bundle } : null,
    rejections: rejected.flatMap(({ changes, notes }) => changes.map((change) => ({ ...change, notes }))),
    rejectedCount: rejected.length,
    costUsd,
  };
}

export async function settingsFor(
  deps: Deps,
  { settings }: Config,
): Promise<Pick<RepairWork, "settings" | "maskPatterns">> {
  return {
    settings: { ...repairSettings.parse(settings), mode: resolveMode(deps.env, settings) },
    maskPatterns: (await getServerSettings(deps.db)).maskPatterns,
  };
}

/** The facts that a runner, which has no database, needs for a session. */
export async function describeRepair(deps: Deps, session: Session, leaseId: string): Promise<RepairWork> {
  const { db } = deps;
  const config = await getConfig(db, session.projectId);
  const notification = { ...notificationPayload.parse(session.payload), project: config.project };
  const tests = notification.failedTests;
  const attempt = await db.attempt.findUniqueOrThrow({ where: { id: asRepair(session).attemptId } });
  return {
    kind: "repair",
    lease: { id: session.id, leaseId },
    ...(await settingsFor(deps, config)),
    attemptId: attempt.id,
    attemptUrl: deps.publicUrl + routes.attempt(config.project, attempt.id),
    notification,
    manual: Boolean(notification.requestedBy) || (session.resume !== null && session.resume !== "taken-over"),
    budgetLeftUsd: attempt.reservedUsd,
    histories: await historiesOf(
      db,
      attempt,
      tests.map((test) => test.id),
    ),
    earlierAttempts: await earlierAttempts(
      db,
      attempt,
      tests.map((test) => test.signature),
    ),
    stored: await storedOf(db, session, attempt),
  };
}

/** A runner sees the evidence of its own session's failures and no other. */
export async function observeForRunner(
  deps: Deps,
  { lease, ...input }: RunnerInput<"observe">,
): Promise<string | null> {
  const session = await deps.db.session.findFirst({ where: underLease(deps, lease), select: { attemptId: true } });
  if (!session?.attemptId) throw leaseLapsed();
  const test = await deps.db.attemptTest.findUnique({
    where: { attemptId_failureId: { attemptId: session.attemptId, failureId: input.failureId } },
  });
  if (!test) throw new AppError("not_found", "That failure is not part of this session.");
  const observation = test.testNumber === null ? null : await observeFailure(deps, input.failureId, input);
  return observation && JSON.stringify(observation);
}

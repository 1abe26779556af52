import { isOpen } from "@/lib/contracts/attempt";
import { routes } from "@/lib/routes";
import { projectNameOf } from "@/server/features/projects";
import { VISIBLE } from "@/server/features/tests";
import type { Attempt, AttemptTest, Db, Deps, Prisma } from "@/server/platform";

const REPORT = {
  ...{ id: true, workflow: true, runId: true, runAttempt: true, branch: true, commit: true, pr: true },
  ...{ runUrl: true, reportUrl: true, startedAt: true },
  ...{ total: true, passed: true, failed: true, flaky: true, skipped: true },
} as const satisfies Prisma.ReportSelect;

export type ReportFacts = Prisma.ReportGetPayload<{ select: typeof REPORT }>;
export type AttemptedTest = Omit<AttemptTest, "attemptId" | "projectId" | "position">;

const UNLISTED = {
  patch: true,
  bundle: true,
  rejections: true,
  closeDueAt: true,
  closeTries: true,
  publishTries: true,
  changedAt: true,
  startedAt: true,
  timedOut: true,
  reservedUsd: true,
} as const;

export interface AttemptSummary extends Omit<Attempt, keyof typeof UNLISTED | "externalUrl" | "openedAt"> {
  sessionUrl: string | null;
  /** When its running round began, unless that is its first. */
  continuedAt: Date | null;
  /** Another agent server says that it is fixed, and CI has yet to agree. */
  unproven: boolean;
  /** Null when it came from another server, or has outlived its retention. */
  report: ReportFacts | null;
  tests: AttemptedTest[];
  testCount: number;
}

export async function loadReports(db: Db, ids: (string | null)[]): Promise<ReportFacts[]> {
  const wanted = ids.filter((id) => id !== null);
  return wanted.length === 0 ? [] : db.report.findMany({ where: { id: { in: wanted }, ...VISIBLE }, select: REPORT });
}

/** Newest first, without their patches and proofs. */
export async function loadAttempts(deps: Deps, ids: string[]): Promise<AttemptSummary[]> {
  if (ids.length === 0) return [];
  const attempts = await deps.db.attempt.findMany({
    where: { id: { in: ids } },
    orderBy: [{ triggeredAt: "desc" }, { id: "desc" }],
    omit: UNLISTED,
    include: {
      tests: { orderBy: { position: "asc" }, omit: { attemptId: true, projectId: true, position: true } },
    },
  });
  const projectIds = [...new Set(attempts.map(({ projectId }) => projectId))];
  const [reports, ...names] = await Promise.all([
    loadReports(
      deps.db,
      attempts.map(({ reportId }) => reportId),
    ),
    ...projectIds.map((id) => projectNameOf(deps.db, id)),
  ]);
  const nameOf = (id: string): string => names[projectIds.indexOf(id)] ?? id;
  return attempts.map(({ externalUrl, openedAt, ...attempt }) => ({
    ...attempt,
    sessionUrl: attempt.external
      ? externalUrl
      : deps.publicUrl + routes.session(nameOf(attempt.projectId), attempt.sessionId),
    continuedAt: isOpen(attempt.status) && openedAt > attempt.triggeredAt ? openedAt : null,
    unproven: attempt.external && ["fixed", "partial"].includes(attempt.status) && attempt.rerunPassed !== true,
    report: reports.find(({ id }) => id === attempt.reportId) ?? null,
    testCount: attempt.tests.length,
  }));
}

import type { ById, ByTest, TestRunsInput } from "@/lib/contracts/dashboard";
import { AppError } from "@/lib/errors";
import { getConfig, type Identified } from "@/server/features/projects";
import {
  type Cause,
  type Db,
  type Deps,
  type Failure,
  headline,
  type Page,
  type Quarantine,
  type Report,
  type RunCursor,
  type Test,
} from "@/server/platform";
import { type RecentResult, recentResults } from "../history/recent-results";
import { type ReportFilter, VISIBLE } from "../history/scan-reports";
import { ownersIn } from "../owners";
import { activeQuarantines } from "../quarantine";
import { type TrackRecord, trackRecord } from "./track-record";

const FAILURE_STRIP_LENGTH = 30;

type Run = Omit<Report, "runErrors" | "warnings">;

export interface FailureView extends Failure {
  test: Test;
  report: Run;
  cause: Cause | null;
  owners: string[];
  quarantine: Quarantine | null;
  record: TrackRecord;
  /** Newest first, beginning with this failure. */
  runs: RecentResult[];
  lastPass: RecentResult | null;
  /** Its latest result on the same branch, if that came later. */
  since: RecentResult | null;
}

export async function runsOf(db: Db, test: number, filter: ReportFilter, limit: number): Promise<RecentResult[]> {
  return (await recentResults(db, { ...filter, tests: [test], limit })).get(test) ?? [];
}

/** As for the class: the runs of its branch, and before those the default branch's. */
async function earlierRuns(db: Db, test: number, report: Run): Promise<RecentResult[]> {
  const { projectId, branch } = report;
  const { defaultBranch, historyResults } = (await getConfig(db, projectId)).settings;
  const own = await runsOf(db, test, { projectId, branch, before: report }, historyResults);
  if (branch === defaultBranch || own.length === historyResults) return own;
  const oldest = own.at(-1);
  const before = oldest ? { startedAt: oldest.startedAt, id: oldest.reportId } : report;
  return own.concat(await runsOf(db, test, { projectId, branch: defaultBranch, before }, historyResults - own.length));
}

export async function getFailure(deps: Deps, { projectId, id }: Identified<ById>): Promise<FailureView> {
  const { db } = deps;
  const failure = await db.failure.findFirst({
    where: { projectId, id, report: VISIBLE },
    include: { test: true, report: { omit: { runErrors: true, warnings: true } } },
  });
  if (!failure) throw new AppError("not_found", "There is no such failure. It may have passed its retention.");
  const { report, reportId, testNumber, signature, durationMs } = failure;
  const { startedAt, workflow, branch, commit } = report;
  const outcome = failure.passedOnRetry ? "flaky" : "failed";
  const earlier = await earlierRuns(db, testNumber, report);
  const [since = null] = await runsOf(db, testNumber, { projectId, branch, after: report }, 1);
  const [quarantine = null] = await activeQuarantines(deps, projectId, testNumber);
  return {
    ...failure,
    quarantine,
    since,
    owners: (await ownersIn(deps, projectId))(failure.test),
    cause: await db.cause.findUnique({ where: { projectId_signature: { projectId, signature } } }),
    record: await trackRecord(deps, projectId, testNumber),
    runs: [
      { reportId, startedAt, workflow, branch, commit, outcome, durationMs, failureId: id, signature },
      ...earlier.slice(0, FAILURE_STRIP_LENGTH - 1),
    ],
    lastPass: earlier.find((run) => run.outcome === "passed" || run.outcome === "flaky") ?? null,
  };
}

const RUNS_SEARCHED = 150;
const STRIP_LENGTH = 40;
const MAX_BRANCHES = 8;
const MAX_CAUSES = 20;
const MAX_NAMES = 100;
const RUNS_A_PAGE = 20;

export interface TestCause {
  signature: string;
  summary: string;
  known: boolean;
  failures: number;
  lastSeen: Date | null;
}

export interface TestView extends Test {
  record: TrackRecord;
  recordDays: number;
  owners: string[];
  quarantine: Quarantine | null;
  /** The default branch, then those it last ran on. Runs are newest first. */
  branches: { branch: string; runs: RecentResult[] }[];
  causes: TestCause[];
  originalName: string;
  /** The names that are joined to it, oldest first. */
  names: Pick<Test, "number" | "name" | "variant" | "joinedAs" | "joinedAt">[];
}

async function causesOf(db: Db, { projectId, testNumber }: Identified<ByTest>): Promise<TestCause[]> {
  const groups = await db.failure.groupBy({
    by: "signature",
    where: { projectId, testNumber, report: VISIBLE },
    _count: true,
    _max: { startedAt: true },
    orderBy: { _max: { startedAt: "desc" } },
    take: MAX_CAUSES,
  });
  const causes = await db.cause.findMany({
    where: { projectId, signature: { in: groups.map((each) => each.signature) } },
  });
  return groups.map(({ signature, _count: failures, _max }) => {
    const { summary = "", known = false } = causes.find((cause) => cause.signature === signature) ?? {};
    return { signature, summary: headline(summary), known, failures, lastSeen: _max.startedAt };
  });
}

export async function getTest(deps: Deps, input: Identified<ByTest>): Promise<TestView> {
  const { db } = deps;
  const { projectId, testNumber: number } = input;
  const test = await db.test.findUnique({ where: { projectId_number: { projectId, number } } });
  if (!test) throw new AppError("not_found", "There is no such test.");
  if (test.joinedTo !== null) return getTest(deps, { ...input, testNumber: test.joinedTo });
  const { defaultBranch, historyDays } = (await getConfig(db, projectId)).settings;

  const latest = await runsOf(db, number, { projectId }, RUNS_SEARCHED);
  let onDefault = latest.filter(({ branch }) => branch === defaultBranch);
  if (onDefault.length < STRIP_LENGTH && latest.length === RUNS_SEARCHED) {
    onDefault = await runsOf(db, number, { projectId, branch: defaultBranch }, STRIP_LENGTH);
  }
  const runs = [...onDefault, ...latest.filter(({ branch }) => branch !== defaultBranch)];
  const names = [...new Set(runs.map(({ branch }) => branch))].slice(0, MAX_BRANCHES);
  const [[quarantine = null], record, ownersOf, causes, joined] = await Promise.all([
    activeQuarantines(deps, projectId, number),
    trackRecord(deps, projectId, number),
    ownersIn(deps, projectId),
    causesOf(db, input),
    db.test.findMany({
      where: { projectId, joinedTo: number },
      select: { number: true, name: true, variant: true, joinedAs: true, joinedAt: true },
      orderBy: { number: "asc" },
      take: MAX_NAMES,
    }),
  ]);
  return {
    ...{ ...test, quarantine, record, causes, names: joined },
    recordDays: historyDays,
    owners: ownersOf(test),
    branches: names.map((branch) => ({
      branch,
      runs: runs.filter((run) => run.branch === branch).slice(0, STRIP_LENGTH),
    })),
    originalName: ((test.firstName as Pick<Test, "name"> | null) ?? test).name,
  };
}

export async function listTestRuns(
  { db }: Deps,
  { projectId, testNumber, branch, cursor }: Identified<TestRunsInput>,
): Promise<Page<RecentResult, RunCursor>> {
  const filter = { projectId, branch: branch ?? undefined, before: cursor ?? undefined };
  const runs = await runsOf(db, testNumber, filter, RUNS_A_PAGE + 1);
  const next = runs[RUNS_A_PAGE];
  // The cursor is a report, so a page does not end among one report's repeats unless they fill it.
  const whole = runs.filter(({ reportId }) => reportId !== next?.reportId);
  const items = whole.length > 0 ? whole : runs;
  const last = next && items.at(-1);
  return { items, nextCursor: last ? { startedAt: last.startedAt, id: last.reportId } : null };
}

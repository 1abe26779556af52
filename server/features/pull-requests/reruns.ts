import { addDays } from "date-fns/addDays";
import { subDays } from "date-fns/subDays";
import type { Outcome } from "@/lib/contracts/results";
import { routes } from "@/lib/routes";
import { namesLoad } from "@/lib/steps";
import { clip } from "@/lib/text";
import { recordAudit, SYSTEM_ACTOR } from "@/server/features/access";
import { clearAlert, expireAlerts, openAlert } from "@/server/features/alerts";
import { changeAttempt, endAsMended, isUnanswered } from "@/server/features/attempts";
import { getConfig } from "@/server/features/projects";
import { liftQuarantines, outcomesInReport } from "@/server/features/tests";
import { type Attempt, type Db, type Deps, type Report, transact } from "@/server/platform";
import { HAS_FIX, overtakenBy } from "./follow-ups";
import { refreshReviews } from "./reviews";

type FixFacts = Pick<
  Attempt,
  "workflow" | "branch" | "commit" | "fixBranch" | "prNumber" | "review" | "mergedAt" | "completedAt" | "rerunPassed"
>;
type RunFacts = Pick<Report, "workflow" | "branch" | "commit" | "pr" | "startedAt"> & {
  /** When its commit was first tested on its branch. A rerun of an old commit is a late run of old code. */
  commitFirstRunAt: Date;
};

/** When the fix reached the failing branch. Another agent server's fix with no pull request is taken to be there at once. */
function landedAt(fix: FixFacts): Date | null {
  return fix.review === null ? fix.completedAt : fix.mergedAt;
}

function holdsFix(fix: FixFacts, run: RunFacts): boolean {
  if (fix.review === "closed" || (run.commit !== null && run.commit === fix.commit)) return false;
  if (run.branch === fix.fixBranch || (run.pr !== null && run.pr === fix.prNumber)) return true;
  const landed = landedAt(fix);
  return run.branch === fix.branch && landed !== null && run.commitFirstRunAt >= landed;
}

interface FixedTestResult {
  /** Undefined when the report does not hold the test. */
  outcome: Outcome | undefined;
  /** It failed, if only before a retry, with the signature that was fixed. */
  sameSignature: boolean;
}

type RerunVerdict = { kind: "unrelated" } | { kind: "passed" } | { kind: "not-passed"; regressed: boolean };

/** What a report that holds the fix says about it. */
function judgeRerun(fix: FixFacts, run: RunFacts, results: FixedTestResult[], regressionDays: number): RerunVerdict {
  const returned = results.some((result) => result.sameSignature);
  // Other workflows run other tests, so what they lack means nothing.
  const incomplete = run.workflow !== fix.workflow && results.some((result) => result.outcome === undefined);
  if (results.length === 0 || (incomplete && !returned)) return { kind: "unrelated" };
  if (results.every((result) => result.outcome === "passed")) return { kind: "passed" };

  const since = landedAt(fix) ?? fix.completedAt;
  const watched = since !== null && run.startedAt <= addDays(since, regressionDays);
  // A fix that fails on its own branch, having never passed, is refuted rather than regressed.
  const hadHeld = fix.rerunPassed === true || landedAt(fix) !== null;
  return { kind: "not-passed", regressed: returned && watched && hadHeld };
}

const ALERT_PREFIX = "regressed:";
const ALERT_DAYS = 14;

async function runFactsOf(db: Db, report: Report): Promise<RunFacts> {
  const { projectId, branch, commit, startedAt } = report;
  const first = commit
    ? await db.report.aggregate({ where: { projectId, branch, commit }, _min: { startedAt: true } })
    : null;
  return { ...report, commitFirstRunAt: first?._min.startedAt ?? startedAt };
}

/** Running the same code until it passes does not undo a failure. */
async function failedOnSameCode(
  db: Db,
  { rerunPassed, rerunReportId }: Attempt,
  report: Report,
  tests: number[],
): Promise<boolean> {
  if (rerunPassed !== false || !rerunReportId || !report.commit) return false;
  const where = { reportId: rerunReportId, testNumber: { in: tests }, report: { commit: report.commit } };
  return (await db.failure.count({ where })) > 0;
}

/** A file that loads has no result of its own, so its tests stand for it. pytest may name it as a module, with a class. */
async function outcomeOfFile(db: Db, { id, projectId }: Report, number: number): Promise<Outcome | undefined> {
  const load = await db.test.findUnique({ where: { projectId_number: { projectId, number } } });
  if (!load) return undefined;
  const module = load.file.endsWith(".py") ? load.file.slice(0, -3).replaceAll("/", ".") : load.file;
  const names = [load.file, module, `${module.replaceAll(".", "/")}.py`];
  const where = { projectId, OR: [{ file: { in: names } }, { file: { startsWith: `${module}.` } }] };
  const tests = await db.test.findMany({ where, select: { number: true } });
  const outcomes = [
    ...(
      await outcomesInReport(
        db,
        id,
        tests.map((test) => test.number),
      )
    ).values(),
  ];
  return (["failed", "flaky", "passed"] as const).find((outcome) => outcomes.includes(outcome));
}

async function checkFix(
  deps: Deps,
  attempt: Attempt,
  report: Report,
  run: RunFacts,
  regressionDays: number,
): Promise<void> {
  const { id, projectId, fixCommit } = attempt;
  const tests = await deps.db.attemptTest.findMany({ where: { attemptId: id, outcome: "fixed" } });
  const numbers = tests.flatMap((test) => test.testNumber ?? []);
  const outcomes = await outcomesInReport(deps.db, report.id, numbers);
  const failures = await deps.db.failure.findMany({
    where: { reportId: report.id, testNumber: { in: numbers } },
    select: { testNumber: true, signature: true },
  });
  const results: (FixedTestResult & { name: string })[] = [];
  for (const { name, testNumber, signature } of tests) {
    const own = outcomes.get(testNumber ?? 0);
    results.push({
      name,
      outcome: own ?? (namesLoad(name) ? await outcomeOfFile(deps.db, report, testNumber ?? 0) : undefined),
      sameSignature: failures.some((failure) => failure.testNumber === testNumber && failure.signature === signature),
    });
  }
  const verdict = judgeRerun(attempt, run, results, regressionDays);
  if (verdict.kind === "unrelated") return;
  const standing = await failedOnSameCode(deps.db, attempt, report, numbers);

  await transact(deps, async (tx) => {
    const passed = verdict.kind === "passed";
    const rerun = { fixCommit, reportId: report.id, passed, failedOnSameCode: standing };
    const judged = await changeAttempt(deps, tx, id, { type: "rerun-judged", ...rerun });
    if (passed) {
      await clearAlert(deps, tx, ALERT_PREFIX + id);
      if (!judged) return;
      const after = {
        reportId: report.id,
        quarantinesLifted: await liftQuarantines(tx, projectId, numbers, deps.clock.now()),
      };
      await recordAudit(deps, tx, SYSTEM_ACTOR, { action: "fix.confirmed", projectId, targetId: id, after });
    } else if (verdict.regressed) {
      if (!(await changeAttempt(deps, tx, id, { type: "regressed", fixCommit, reportId: report.id }))) return;
      await openAlert(deps, tx, {
        key: ALERT_PREFIX + id,
        projectId,
        title: "A fix has regressed",
        detail: `${clip(results.find((result) => result.sameSignature)?.name ?? "", 300)} failed on ${report.branch} with the error that was fixed.`,
        path: routes.attempt(projectId, id),
      });
    }
  });
}

/** A pass says nothing of a flaky test, and neither does one on older code. */
async function endMended(deps: Deps, report: Report): Promise<void> {
  const { db } = deps;
  const where = { projectId: report.projectId, OR: overtakenBy(report) };
  const attempts = await db.attempt.findMany({ where, include: { tests: true } });
  if (attempts.length === 0) return;
  const { commitFirstRunAt } = await runFactsOf(db, report);
  const outcomes = await outcomesInReport(db, report.id);
  for (const attempt of attempts) {
    const failed = await db.report.findFirst({ where: { id: attempt.reportId ?? "" }, select: { startedAt: true } });
    if (!failed || commitFirstRunAt <= failed.startedAt) continue;
    const isMended = attempt.tests.every(
      ({ testNumber, classification }) => classification !== "FLAKY" && outcomes.get(testNumber ?? 0) === "passed",
    );
    if (isMended) await endAsMended(deps, attempt, report.commit ?? "");
  }
}

/** Tells every fix that a report holds how its tests did. */
export async function checkRerun(deps: Deps, reportId: string): Promise<void> {
  const report = await deps.db.report.findUnique({ where: { id: reportId, state: "complete" } });
  if (!report) return;
  const { projectId, branch, pr } = report;
  await endMended(deps, report);
  await refreshReviews(deps, report);

  const { regressionDays } = (await getConfig(deps.db, projectId)).settings;
  const watchedSince = subDays(report.startedAt, regressionDays);
  const attempts = await deps.db.attempt.findMany({
    where: {
      projectId,
      AND: [
        HAS_FIX,
        { OR: [{ branch }, { fixBranch: branch }, ...(pr === null ? [] : [{ prNumber: pr }])] },
        { OR: [{ review: "open" }, { mergedAt: { gte: watchedSince } }, { completedAt: { gte: watchedSince } }] },
      ],
    },
  });
  if (attempts.length === 0) return;
  const run = await runFactsOf(deps.db, report);
  // That a proposal's tests pass was never in doubt, so CI cannot answer for it.
  for (const attempt of attempts)
    if (!isUnanswered(attempt) && holdsFix(attempt, run)) await checkFix(deps, attempt, report, run, regressionDays);
}

/** A regression's alert clears when its tests pass again. This clears those whose tests are gone. */
export async function expireRegressionAlerts(deps: Deps): Promise<void> {
  const before = subDays(deps.clock.now(), ALERT_DAYS);
  await expireAlerts(deps, ALERT_PREFIX, ({ openedAt }) => openedAt < before);
}

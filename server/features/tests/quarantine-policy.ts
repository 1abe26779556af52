// `autoQuarantine`: a test that keeps flaking is quarantined, until it has healed or turns out to be broken.
import { matcherOf } from "@/lib/contracts/pattern";
import type { ProjectSettings } from "@/lib/contracts/project-settings";
import type { Classification } from "@/lib/contracts/results";
import { plural } from "@/lib/format";
import { recordAudit, SYSTEM_ACTOR } from "@/server/features/access";
import { type Db, type Deps, lockKey, type Quarantine, type Report, transact, type Tx } from "@/server/platform";
import { recentResults } from "./history/recent-results";
import { addDays, type ReportFilter, VISIBLE } from "./history/scan-reports";
import { tellOwners } from "./owners";
import { activeQuarantines, liftQuarantines } from "./quarantine";

const LONGEST_DAYS = 365;

export interface Judged {
  testNumber: number;
  signature: string;
  classification: Classification;
  passedOnRetry: boolean;
  quarantined: boolean;
  reported: { name: string };
  /** When its branch saw this error go away by itself. Empty while the test has been failing since its last run. */
  flakedAt: Date[];
}

async function lift(deps: Deps, tx: Tx, { projectId, testNumber }: Quarantine, reason: string): Promise<void> {
  if ((await liftQuarantines(tx, projectId, [testNumber], deps.clock.now())) === 0) return;
  await recordAudit(deps, tx, SYSTEM_ACTOR, {
    action: "quarantine.lifted",
    projectId,
    targetId: String(testNumber),
    after: { reason },
  });
  await tellOwners(deps, tx, projectId, [testNumber], `Out of quarantine. ${reason}`);
}

async function lastLifted(db: Db, projectId: string, testNumber: number): Promise<Date | null> {
  return (await db.quarantine.aggregate({ where: { projectId, testNumber }, _max: { liftedAt: true } }))._max.liftedAt;
}

/** The runs in which it flaked with this error, this one included. Those before a lifted quarantine were already answered. */
async function flakedRuns(
  db: Db,
  report: Report,
  { testNumber, signature, flakedAt }: Judged,
  { days, liftedAt }: { days: number; liftedAt: Date | null },
): Promise<number> {
  const { projectId, startedAt } = report;
  const since = new Date(Math.max(+addDays(startedAt, -days), liftedAt ? +liftedAt : 0));
  const anywhere = await db.failure.findMany({
    where: {
      projectId,
      testNumber,
      signature,
      passedOnRetry: true,
      startedAt: { gt: since, lte: startedAt },
      reportId: { not: report.id },
      report: VISIBLE,
    },
    select: { startedAt: true, reportId: true },
  });
  const retried = new Set(anywhere.map((each) => +each.startedAt));
  return (
    new Set(anywhere.map(({ reportId }) => reportId)).size +
    flakedAt.filter((at) => at > since && at < startedAt && !retried.has(+at)).length +
    1
  );
}

function sortOut(report: Report, settings: ProjectSettings, failures: Judged[]): Record<"flakes" | "broken", Judged[]> {
  const isCritical = matcherOf(settings.criticalPatterns);
  const mayFlake = (each: Judged): boolean =>
    !each.quarantined && each.flakedAt.length > 0 && isCritical(each.reported.name) === undefined;
  return {
    flakes: settings.autoQuarantine ? failures.filter(mayFlake) : [],
    broken: failures.filter((each) => each.classification === "PERSISTENT" && report.branch === settings.defaultBranch),
  };
}

async function roomFor(db: Db, projectId: string, { autoQuarantineMaxPercent }: ProjectSettings): Promise<number> {
  const tests = await db.test.count({ where: { projectId, joinedTo: null } });
  return Math.max(1, Math.floor((autoQuarantineMaxPercent * tests) / 100));
}

const reasonFor = (runs: number, { autoQuarantineDays }: ProjectSettings): string =>
  `It flaked in ${plural(runs, "run")} within ${plural(autoQuarantineDays, "day")}.`;

/** Applies the policy to a report's failures before they are stored, so that its own answer follows it. */
export async function applyQuarantinePolicy(
  deps: Deps,
  report: Report,
  settings: ProjectSettings,
  failures: Judged[],
): Promise<void> {
  const { projectId } = report;
  const { flakes, broken } = sortOut(report, settings, failures);
  if (flakes.length + broken.length === 0) return;
  const before = await activeQuarantines(deps, projectId);
  const ended = before.filter(
    ({ byPolicy, testNumber }) => byPolicy && broken.some((each) => each.testNumber === testNumber),
  );
  if (flakes.length + ended.length === 0) return;

  await transact(deps, async (tx) => {
    await lockKey(tx, `quarantine:${projectId}`);
    for (const quarantine of ended) await lift(deps, tx, quarantine, "It now fails in every run.");
    const now = deps.clock.now();
    const held = await tx.quarantine.findMany({ where: { projectId, liftedAt: null, expiresAt: { gt: now } } });
    const most = await roomFor(tx, projectId, settings);
    for (const failure of flakes) {
      const { testNumber, signature } = failure;
      const own = held.find((each) => each.testNumber === testNumber);
      if (own ? !own.byPolicy : held.length >= most) continue;
      const liftedAt = await lastLifted(tx, projectId, testNumber);
      const runs = await flakedRuns(tx, report, failure, { days: settings.autoQuarantineDays, liftedAt });
      if (runs < settings.autoQuarantineAfter) continue;
      const reason = reasonFor(runs, settings);
      const terms = {
        projectId,
        testNumber,
        reason,
        byPolicy: true,
        createdBy: SYSTEM_ACTOR.name,
        createdAt: now,
        expiresAt: addDays(now, LONGEST_DAYS),
      };
      if (own) await tx.quarantine.update({ where: { id: own.id }, data: { signatures: { push: signature } } });
      else held.push(await tx.quarantine.create({ data: { ...terms, signatures: [signature] } }));
      failure.quarantined = true;
      await recordAudit(deps, tx, SYSTEM_ACTOR, {
        action: "test.quarantined",
        projectId,
        targetId: String(testNumber),
        after: { reason },
      });
      await tellOwners(deps, tx, projectId, [testNumber], `Quarantined. ${reason}`);
    }
  });
}

/** Call once a report is stored. */
export async function liftHealed(
  deps: Deps,
  projectId: string,
  { autoQuarantine, autoQuarantineLiftAfter: needed }: ProjectSettings,
): Promise<void> {
  const held = (await activeQuarantines(deps, projectId)).filter(({ byPolicy }) => byPolicy);
  if (!autoQuarantine)
    for (const each of held) await transact(deps, (tx) => lift(deps, tx, each, "The policy was switched off."));
  if (!autoQuarantine || held.length === 0) return;
  const tests = held.map(({ testNumber }) => testNumber);
  const healed = await healedOf(deps.db, { projectId, tests }, needed);
  for (const quarantine of held.filter(({ testNumber }) => healed.includes(testNumber)))
    await transact(deps, (tx) => lift(deps, tx, quarantine, `It has passed ${plural(needed, "run")} in a row.`));
}

async function healedOf(db: Db, query: ReportFilter & { tests: number[] }, needed: number): Promise<number[]> {
  if (query.tests.length === 0) return [];
  // Twice as many, since a skip is no run.
  const recent = await recentResults(db, { ...query, limit: 2 * needed });
  return query.tests.filter((test) => {
    const runs = (recent.get(test) ?? []).filter(({ outcome }) => outcome !== "skipped").slice(0, needed);
    return runs.length === needed && runs.every(({ outcome }) => outcome === "passed");
  });
}

export interface Rehearsal {
  /** Takes past reports oldest first, and marks the failures that the policy would have covered. It stores nothing. */
  next(report: Report, failures: Judged[]): Promise<void>;
  quarantined: { testNumber: number; name: string; startedAt: Date; reason: string }[];
}

export async function rehearsePolicy(db: Db, projectId: string, settings: ProjectSettings): Promise<Rehearsal> {
  const most = await roomFor(db, projectId, settings);
  const [held, lifted] = [new Map<number, string[]>(), new Map<number, Date>()];
  const quarantined: Rehearsal["quarantined"] = [];
  async function next(report: Report, failures: Judged[]): Promise<void> {
    const { startedAt } = report;
    const query = { projectId, tests: [...held.keys()], before: report };
    const broken = sortOut(report, settings, failures).broken.map(({ testNumber }) => testNumber);
    for (const test of [...(await healedOf(db, query, settings.autoQuarantineLiftAfter)), ...broken])
      if (held.delete(test)) lifted.set(test, new Date(+startedAt - 1));
    for (const each of failures)
      each.quarantined ||=
        each.classification !== "PERSISTENT" && !!held.get(each.testNumber)?.includes(each.signature);
    for (const failure of sortOut(report, settings, failures).flakes) {
      const { testNumber, signature, reported } = failure;
      if (!held.has(testNumber) && held.size >= most) continue;
      const window = { days: settings.autoQuarantineDays, liftedAt: lifted.get(testNumber) ?? null };
      const runs = await flakedRuns(db, report, failure, window);
      if (runs < settings.autoQuarantineAfter) continue;
      if (!held.has(testNumber))
        quarantined.push({ testNumber, name: reported.name, startedAt, reason: reasonFor(runs, settings) });
      held.set(testNumber, [...(held.get(testNumber) ?? []), signature]);
      failure.quarantined = true;
    }
  }
  return { next, quarantined };
}

// What flaky tests cost a team: pull requests that they turned red, and CI time spent on running them again.
import { TZDate } from "@date-fns/tz";
import { format } from "date-fns/format";
import type { FlakeCostsInput } from "@/lib/contracts/insights";
import { clip } from "@/lib/text";
import { allOf, periodOf } from "@/server/features/attempts";
import type { Identified } from "@/server/features/projects";
import { ownersIn } from "@/server/features/tests";
import { type Db, type Deps, LINE_LENGTH, Prisma, type Test } from "@/server/platform";

const RANKED = 10;

export interface Cost {
  redPulls: number;
  rerunMs: number;
}

export interface FlakeCosts extends Cost {
  /** Only the days that had a cost. */
  byDay: (Cost & { day: string })[];
  byOwner: (Cost & { owner: string })[];
  tests: (Cost & { testNumber: number; name: string })[];
}

/** The flakes of one report, as its start, its pull request and, for each, the test, whether it made the run red, and its time. */
type Run = [startedMs: number, pr: number | null, flakes: [test: number, isRed: boolean, ms: number][]];

/**
 * A failure is a flake if it passed on a retry, was classed as flaky, or is gone from the next run of the same code.
 * That run's time is shared among all the failures that called for it.
 */
async function readRuns(db: Db, input: Identified<FlakeCostsInput>): Promise<Run[]> {
  const { from, before } = periodOf(input);
  const { sql } = Prisma;
  const inPeriod = allOf([from && sql`r."startedAt" >= ${from}`, before && sql`r."startedAt" < ${before}`]);
  const [found] = await db.$queryRaw<{ runs: string | null }[]>`
    SELECT json_agg(json_build_array(extract(epoch FROM r."startedAt") * 1000, r.pr, flakes.list))::text AS runs
    FROM "Report" r
    LEFT JOIN LATERAL (
      SELECT n.id, n."durationMs" FROM "Report" n
      WHERE r.failed > 0 AND n."projectId" = r."projectId" AND n.branch = r.branch
        AND n."startedAt" > r."startedAt" AND n."startedAt" < r."startedAt" + interval '2 days'
        AND n.state = 'complete' AND n.workflow = r.workflow AND n.commit = r.commit
        AND n."testedCommit" IS NOT DISTINCT FROM r."testedCommit"
        AND (n."runId" IS NULL OR n."runId" IS DISTINCT FROM r."runId" OR n."runAttempt" > coalesce(r."runAttempt", 1))
      ORDER BY n."startedAt" LIMIT 1) rerun ON TRUE,
    LATERAL (
      SELECT json_agg(json_build_array(f."testNumber", red.it,
        round(f."durationMs"::float * f.retries / (f.retries + 1)
          + CASE WHEN red.it THEN coalesce(rerun."durationMs", 0)::float / greatest(r.failed, 1) ELSE 0 END))) AS list
      FROM "Failure" f, LATERAL (SELECT NOT f."passedOnRetry" AND NOT f.quarantined AS it) red
      WHERE f."reportId" = r.id AND (f."passedOnRetry" OR f.classification = 'FLAKY' OR (rerun.id IS NOT NULL
        AND f."testNumber" NOT IN (SELECT "testNumber" FROM "Failure" WHERE "reportId" = rerun.id AND NOT "passedOnRetry")))
    ) flakes
    WHERE r."projectId" = ${input.projectId} AND r.state = 'complete' AND r.failed + r.flaky > 0 AND ${inPeriod}
      AND flakes.list IS NOT NULL`;
  return JSON.parse(found?.runs ?? "[]") as Run[];
}

class Ledger<Key> {
  private readonly entries = new Map<Key, { pulls: Set<number>; rerunMs: number }>();

  add(key: Key, redPull: number | null, ms: number): void {
    const entry = this.entries.get(key) ?? { pulls: new Set<number>(), rerunMs: 0 };
    if (redPull !== null) entry.pulls.add(redPull);
    entry.rerunMs += ms;
    this.entries.set(key, entry);
  }

  /** The dearest first, and none that cost nothing. */
  ranked(): [Key, Cost][] {
    return [...this.entries]
      .map(([key, { pulls, rerunMs }]): [Key, Cost] => [key, { redPulls: pulls.size, rerunMs }])
      .filter(([, cost]) => cost.redPulls + cost.rerunMs > 0)
      .sort(([, a], [, b]) => b.redPulls - a.redPulls || b.rerunMs - a.rerunMs);
  }
}

export async function getFlakeCosts(deps: Deps, input: Identified<FlakeCostsInput>): Promise<FlakeCosts> {
  const { projectId, owner, timeZone } = input;
  const runs = await readRuns(deps.db, input);
  const numbers = [...new Set(runs.flatMap(([, , flakes]) => flakes.map(([test]) => test)))];
  const rows = await deps.db.$queryRaw<Pick<Test, "number" | "name" | "file" | "package">[]>`
    SELECT number, name, file, package FROM "Test" WHERE "projectId" = ${projectId} AND number = ANY(${numbers}::int[])`;
  const ownersOf = await ownersIn(deps, projectId);
  const tests = new Map(rows.map((test) => [test.number, { ...test, owners: ownersOf(test) }]));

  const [all, days, owned, byTest] = [
    new Ledger<null>(),
    new Ledger<string>(),
    new Ledger<string>(),
    new Ledger<number>(),
  ];
  for (const [startedMs, pr, flakes] of runs) {
    const day = format(new TZDate(startedMs, timeZone ?? "UTC"), "yyyy-MM-dd");
    for (const [test, isRed, ms] of flakes) {
      const [owners, redPull] = [tests.get(test)?.owners ?? [], isRed ? pr : null];
      if (owner && !owners.includes(owner)) continue;
      all.add(null, redPull, ms);
      days.add(day, redPull, ms);
      byTest.add(test, redPull, ms);
      for (const each of owners) owned.add(each, redPull, ms);
    }
  }
  const nameOf = (test: number): string => clip(tests.get(test)?.name ?? "", LINE_LENGTH);
  return {
    ...(all.ranked()[0]?.[1] ?? { redPulls: 0, rerunMs: 0 }),
    byDay: days
      .ranked()
      .map(([day, cost]) => ({ day, ...cost }))
      .sort((a, b) => a.day.localeCompare(b.day)),
    byOwner: owned.ranked().map(([name, cost]) => ({ owner: name, ...cost })),
    tests: byTest
      .ranked()
      .slice(0, RANKED)
      .map(([testNumber, cost]) => ({ testNumber, name: nameOf(testNumber), ...cost })),
  };
}

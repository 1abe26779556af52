import type { AttemptScope } from "@/lib/contracts/insights";
import { countResults } from "@/server/history";
import type { Db, Prisma } from "@/server/platform";
import { ERROR_LINE, WORKED_ON } from "../conditions";
import { periodOf } from "../period";
import { sumOf } from "./success";

const TOP = 10;

export interface RemediatedTest {
  project: string;
  /** Null when its failures are not stored here. */
  testNumber: number | null;
  name: string;
  /** The attempts that worked on it. */
  count: number;
  fixed: number;
}

export interface FailingTest {
  project: string;
  testNumber: number;
  name: string;
  /** `failed` + `flaky`. */
  count: number;
  failed: number;
  flaky: number;
  /** The times it ran, skips left out. */
  runs: number;
}

export interface CommonError {
  error: string;
  count: number;
}

export function mostRemediated(db: Db, scope: Prisma.Sql): Promise<RemediatedTest[]> {
  // A test that a report repeats is in an attempt more than once.
  return db.$queryRaw<RemediatedTest[]>`
    SELECT t.project, t."testNumber", min(t.name) AS name, count(DISTINCT a.id COLLATE "C")::int AS count,
      (count(DISTINCT a.id COLLATE "C") FILTER (WHERE t.outcome = 'fixed'))::int AS fixed
    FROM "Attempt" a JOIN "AttemptTest" t ON t."attemptId" = a.id
    WHERE ${scope} AND ${WORKED_ON}
    GROUP BY t."testNumber", t.project, CASE WHEN t."testNumber" IS NULL THEN t.name END
    ORDER BY count DESC, t.project, t."testNumber", name LIMIT ${TOP}`;
}

export function commonErrors(db: Db, scope: Prisma.Sql): Promise<CommonError[]> {
  return db.$queryRaw<CommonError[]>`
    SELECT ${ERROR_LINE} AS error, count(*)::int AS count FROM "Attempt" a
    WHERE ${scope} AND a.status = 'failed' AND ${ERROR_LINE} <> '' GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 5`;
}

/** From the same daily counts as the list of tests, so that both give one figure. */
export async function countFailures(db: Db, input: AttemptScope): Promise<{ total: number; top: FailingTest[] }> {
  const { from, before } = periodOf(input);
  const failing: Omit<FailingTest, "name">[] = [];
  const projects = await db.project.findMany({ where: { name: input.project || undefined }, select: { name: true } });
  for (const { name: project } of projects) {
    for (const [testNumber, { passed, failed, flaky }] of await countResults(db, { project, from, to: before })) {
      const count = failed + flaky;
      if (count > 0) failing.push({ project, testNumber, count, failed, flaky, runs: passed + count });
    }
  }
  const top = failing.sort((a, b) => b.count - a.count || a.testNumber - b.testNumber).slice(0, TOP);
  const tests = await db.test.findMany({
    where: { OR: top.map(({ project, testNumber }) => ({ project, number: testNumber })) },
  });
  return {
    total: sumOf(failing, "count"),
    top: top.flatMap((row) => {
      const test = tests.find(({ project, number }) => project === row.project && number === row.testNumber);
      return test ? { ...row, name: test.name } : [];
    }),
  };
}

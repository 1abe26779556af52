import type { AttemptScope } from "@/lib/contracts/insights";
import { countResults } from "@/server/history";
import type { Db, Prisma } from "@/server/platform";
import { WORKED_ON } from "@/server/remediation";
import { ERROR_LINE } from "../conditions";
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
  return db.$queryRaw<RemediatedTest[]>`
    WITH stored AS (
      SELECT project, number, count(*)::int AS count, (count(*) FILTER (WHERE number = ANY("fixedTests")))::int AS fixed
      FROM (SELECT a.project, a."fixedTests", unnest(a."workedTests") AS number FROM "Attempt" a WHERE ${scope}) worked
      GROUP BY number, project ORDER BY count DESC, project, number LIMIT ${TOP}
    )
    SELECT s.project, s.number AS "testNumber", named.name, s.count, s.fixed FROM stored s,
      LATERAL (SELECT name FROM "AttemptTest" WHERE project = s.project AND "testNumber" = s.number LIMIT 1) named
    UNION ALL
    SELECT t.project, NULL, t.name, count(DISTINCT a.id)::int, (count(DISTINCT a.id) FILTER (WHERE t.outcome = 'fixed'))::int
    FROM "Attempt" a JOIN "AttemptTest" t ON t."attemptId" = a.id AND t.project = a.project
    WHERE ${scope} AND t."testNumber" IS NULL AND ${WORKED_ON} GROUP BY t.project, t.name
    ORDER BY count DESC, project, "testNumber", name LIMIT ${TOP}`;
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

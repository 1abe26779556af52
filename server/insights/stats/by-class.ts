import { type Classification, classification } from "@/lib/contracts/results";
import { type Db, Prisma } from "@/server/platform";
import { WORKED_ON } from "../conditions";
import { type Success, SUCCESS_COUNTS, type SuccessCounts, totalSuccess } from "./success";

export type ClassSuccess = Success & { classification: Classification };

const HAS_CLASS = Prisma.join(
  classification.options.map((name) => Prisma.sql`bool_or(t.classification = ${name}::"Classification")`),
);

/** An attempt counts once under each class among the tests that it worked on. */
export async function countByClass(db: Db, scope: Prisma.Sql): Promise<ClassSuccess[]> {
  const rows = await db.$queryRaw<(SuccessCounts & { has: boolean[] })[]>`
    SELECT a.has, ${SUCCESS_COUNTS}
    FROM (
      SELECT ARRAY[${HAS_CLASS}] AS has, a.status, a."rerunPassed", a."regressedAt"
      FROM "Attempt" a JOIN "AttemptTest" t ON t."attemptId" = a.id
      WHERE ${scope} AND ${WORKED_ON} GROUP BY a.id
    ) a GROUP BY a.has`;
  return classification.options.map((name, index) => ({
    classification: name,
    ...totalSuccess(rows.filter(({ has }) => has[index])),
  }));
}

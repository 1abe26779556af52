import { type Classification, classification } from "@/lib/contracts/results";
import type { Db, Prisma } from "@/server/platform";
import { WORKED_ON } from "../conditions";
import { NONE, type Success, SUCCESS_COUNTS, type SuccessCounts, successOf } from "./success";

export type ClassSuccess = Success & { classification: Classification };

/** An attempt counts once under each class among the tests that it worked on. */
export async function countByClass(db: Db, scope: Prisma.Sql): Promise<ClassSuccess[]> {
  const rows = await db.$queryRaw<(SuccessCounts & { classification: Classification })[]>`
    SELECT a.classification::text, ${SUCCESS_COUNTS}
    FROM (
      SELECT DISTINCT t.classification, a.id, a.status, a."rerunPassed", a."regressedAt"
      FROM "Attempt" a JOIN "AttemptTest" t ON t."attemptId" = a.id
      WHERE ${scope} AND ${WORKED_ON}
    ) a GROUP BY a.classification`;
  return classification.options.map((name) => ({
    classification: name,
    ...successOf(rows.find((row) => row.classification === name) ?? NONE),
  }));
}

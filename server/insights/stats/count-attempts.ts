import type { AttemptStatus } from "@/lib/contracts/attempt";
import type { AttemptGroup } from "@/lib/contracts/insights";
import type { Classification } from "@/lib/contracts/results";
import { type Db, Prisma } from "@/server/platform";
import { GROUPS } from "../conditions";

const COUNTED = [
  "decided",
  "succeeded",
  "refuted",
  "confirmed",
  "proven",
  "merged",
  "holding",
] satisfies AttemptGroup[];

export type Counts = Record<(typeof COUNTED)[number] | "total" | "scripted" | "costedFixes" | "costUsd", number>;

/** Counts attempts of one status, or of one day, or of one set of classes. The other two keys are null. */
export interface CountRow extends Counts {
  status: AttemptStatus | null;
  /** 1 for the day that begins at the first midnight. */
  day: number | null;
  classes: Classification[] | null;
}

function countOf(name: string, condition: Prisma.Sql): Prisma.Sql {
  return Prisma.sql`coalesce(sum(a.total) FILTER (WHERE ${condition}), 0)::int AS ${Prisma.raw(`"${name}"`)}`;
}

const COUNTS = Prisma.join([
  ...COUNTED.map((name) => countOf(name, GROUPS[name])),
  countOf("scripted", Prisma.sql`a.scripted`),
  countOf("costedFixes", Prisma.sql`${GROUPS.succeeded} AND NOT a.external`),
]);

/** One scan: attempts that no count tells apart are merged first, and the conditions are tried on what is left. */
export function countAttempts(db: Db, scope: Prisma.Sql, midnights: Date[]): Promise<CountRow[]> {
  return db.$queryRaw<CountRow[]>`
    SELECT a.status::text, a.day, a."workedClasses"::text[] AS classes,
      sum(a.total)::int AS total, sum(a."costUsd") AS "costUsd", ${COUNTS}
    FROM (
      SELECT width_bucket(a."triggeredAt", ${midnights.map((each) => each.toISOString())}::timestamp[]) AS day,
        a.status, a."workedClasses", a.scripted, a.external, a.review, a."rerunPassed", a."regressedAt",
        count(*)::int AS total, sum(a."costUsd") AS "costUsd"
      FROM "Attempt" a WHERE ${scope} GROUP BY 1, 2, 3, 4, 5, 6, 7, 8
    ) a GROUP BY GROUPING SETS (a.status, a.day, a."workedClasses")`;
}

import { type AttemptStatus, attemptStatus } from "@/lib/contracts/attempt";
import type { Db, Prisma } from "@/server/platform";
import { GROUPS } from "../conditions";
import { countOf, percentOf, type Success, SUCCESS_COUNTS, type SuccessCounts, sumOf, totalSuccess } from "./success";

export interface Totals extends Success {
  byStatus: Record<AttemptStatus, number>;
  scripted: number;
  /** Ended `fixed`, then failed a rerun or regressed. */
  refuted: number;
  /** Ended `fixed`, and passed a rerun in CI. */
  confirmed: number;
  /** In percent of those that ended `fixed`. */
  confirmedRate: number | null;
  /** From acceptance to the end, over the successes. */
  meanTimeToFixMs: number | null;
  medianTimeToFixMs: number | null;
  costUsd: number;
  /** The successes whose cost is known: another agent server tells none. */
  costedFixes: number;
  /** What all attempts cost, the unsuccessful too, over `costedFixes`. */
  costPerFixUsd: number | null;
}

export type FixStages = Record<"proven" | "merged" | "holding", number>;

type StatusRow = SuccessCounts &
  FixStages &
  Pick<Totals, "scripted" | "refuted" | "confirmed" | "costUsd" | "costedFixes"> & { status: AttemptStatus };

export async function countTotals(db: Db, scope: Prisma.Sql): Promise<Totals & FixStages> {
  const rows = await db.$queryRaw<StatusRow[]>`
    SELECT a.status::text, ${SUCCESS_COUNTS}, sum(a."costUsd") AS "costUsd",
      (count(*) FILTER (WHERE a.scripted))::int AS scripted,
      (count(*) FILTER (WHERE ${GROUPS.succeeded} AND NOT a.external))::int AS "costedFixes",
      ${countOf(GROUPS.refuted)} AS refuted, ${countOf(GROUPS.confirmed)} AS confirmed,
      ${countOf(GROUPS.proven)} AS proven, ${countOf(GROUPS.merged)} AS merged, ${countOf(GROUPS.holding)} AS holding
    FROM "Attempt" a WHERE ${scope} GROUP BY a.status`;
  const [time] = await db.$queryRaw<{ mean: number | null; median: number | null }[]>`
    SELECT avg(ms) AS mean, percentile_cont(0.5) WITHIN GROUP (ORDER BY ms) AS median
    FROM (
      SELECT round(1000 * date_part('epoch', a."completedAt" - a."triggeredAt")) AS ms
      FROM "Attempt" a WHERE ${scope} AND ${GROUPS.succeeded}
    ) fixes`;

  const count = (status: AttemptStatus): number => rows.find((row) => row.status === status)?.total ?? 0;
  const sum = (name: Exclude<keyof StatusRow, "status">): number => sumOf(rows, name);
  const [costUsd, costedFixes, confirmed] = [sum("costUsd"), sum("costedFixes"), sum("confirmed")];
  return {
    ...totalSuccess(rows),
    byStatus: Object.fromEntries(attemptStatus.options.map((status) => [status, count(status)])) as Totals["byStatus"],
    ...{ scripted: sum("scripted"), refuted: sum("refuted") },
    ...{ confirmed, confirmedRate: percentOf(confirmed, count("fixed")) },
    ...{ meanTimeToFixMs: time?.mean ?? null, medianTimeToFixMs: time?.median ?? null },
    ...{ costUsd, costedFixes, costPerFixUsd: costedFixes === 0 ? null : costUsd / costedFixes },
    ...{ proven: sum("proven"), merged: sum("merged"), holding: sum("holding") },
  };
}

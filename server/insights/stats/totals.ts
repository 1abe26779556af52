import { type AttemptStatus, attemptStatus } from "@/lib/contracts/attempt";
import type { Db, Prisma } from "@/server/platform";
import { GROUPS } from "../conditions";
import type { CountRow, Counts } from "./count-attempts";
import { percentOf, type Success, sumOf, totalSuccess } from "./success";

export interface Totals extends Success {
  byStatus: Record<AttemptStatus, number>;
  scripted: number;
  /** Ended `fixed`, then failed a rerun or regressed. */
  refuted: number;
  /** Ended `fixed`, and passed a rerun in CI. */
  confirmed: number;
  /** In percent of those that ended `fixed`. */
  confirmedRate: number | null;
  costUsd: number;
  /** The successes whose cost is known: another agent server tells none. */
  costedFixes: number;
  /** What all attempts cost, the unsuccessful too, over `costedFixes`. */
  costPerFixUsd: number | null;
}

export type FixStages = Record<"proven" | "merged" | "holding", number>;

/** From acceptance to the end, over the successes. */
export interface TimeToFix {
  meanTimeToFixMs: number | null;
  medianTimeToFixMs: number | null;
}

export async function timeToFix(db: Db, scope: Prisma.Sql): Promise<TimeToFix> {
  const [time] = await db.$queryRaw<{ mean: number | null; median: number | null }[]>`
    SELECT avg(ms) AS mean, percentile_cont(0.5) WITHIN GROUP (ORDER BY ms) AS median
    FROM (
      SELECT round(1000 * date_part('epoch', a."completedAt" - a."triggeredAt")) AS ms
      FROM "Attempt" a WHERE ${scope} AND ${GROUPS.succeeded}
    ) fixes`;
  return { meanTimeToFixMs: time?.mean ?? null, medianTimeToFixMs: time?.median ?? null };
}

export function totalsOf(counted: CountRow[]): Totals & FixStages {
  const rows = counted.filter(({ status }) => status !== null);
  const count = (status: AttemptStatus): number => rows.find((row) => row.status === status)?.total ?? 0;
  const sum = (name: keyof Counts): number => sumOf(rows, name);
  const [costUsd, costedFixes, confirmed] = [sum("costUsd"), sum("costedFixes"), sum("confirmed")];
  return {
    ...totalSuccess(rows),
    byStatus: Object.fromEntries(attemptStatus.options.map((status) => [status, count(status)])) as Totals["byStatus"],
    ...{ scripted: sum("scripted"), refuted: sum("refuted") },
    ...{ confirmed, confirmedRate: percentOf(confirmed, count("fixed")) },
    ...{ costUsd, costedFixes, costPerFixUsd: costedFixes === 0 ? null : costUsd / costedFixes },
    ...{ proven: sum("proven"), merged: sum("merged"), holding: sum("holding") },
  };
}

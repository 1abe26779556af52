import { LRUCache } from "lru-cache";
import type { AttemptScope } from "@/lib/contracts/insights";
import { addDays } from "@/server/history";
import { type Deps, Prisma } from "@/server/platform";
import { matching } from "../conditions";
import { periodOf } from "../period";
import { type Rollup, rollUp } from "./roll-up";

const REMEMBERED_ATTEMPTS = 1_000_000;

/** A project's attempts of one UTC week, as far as they are in the period. */
export type Week = Rollup & { project: string };

const memories = new WeakMap<Deps, LRUCache<string, Week & { version: string }>>();

/** Old weeks seldom change, so each process remembers their rollups, and an index tells it which to make anew. */
export async function weeklyRollups(deps: Deps, input: AttemptScope): Promise<Week[]> {
  const memory =
    memories.get(deps) ??
    new LRUCache({ maxSize: REMEMBERED_ATTEMPTS, sizeCalculation: ({ began }) => began.total.length + 1 });
  memories.set(deps, memory);
  const { from, before } = periodOf(input);
  // The version differs once one of the week's attempts has come or changed.
  const versions = await deps.db.$queryRaw<{ start: Date; project: string; version: string }[]>`
    SELECT date_trunc('week', a."triggeredAt") AS start, a.project,
      count(*) || ' ' || sum(a."changedAt" - a."triggeredAt") AS version
    FROM "Attempt" a WHERE ${matching({ ...input, excludeScripted: false })} GROUP BY 1, 2`;

  const weeks: Week[] = [];
  for (const { start, project, version } of versions) {
    const end = addDays(start, 7);
    const key = [
      project,
      Math.max(+start, +(from ?? start)),
      Math.min(+end, +(before ?? end)),
      input.excludeScripted,
    ].join();
    let week = memory.get(key);
    if (week?.version !== version) {
      const scope = Prisma.sql`${matching({ ...input, project })} AND a."triggeredAt" >= ${start} AND a."triggeredAt" < ${end}`;
      week = { ...(await rollUp(deps.db, scope)), project, version };
      memory.set(key, week);
    }
    weeks.push(week);
  }
  return weeks;
}

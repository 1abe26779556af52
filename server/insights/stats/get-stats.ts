import type { AttemptScope } from "@/lib/contracts/insights";
import type { Deps } from "@/server/platform";
import { matching } from "../conditions";
import { startOfDay } from "../period";
import { type ClassSuccess, successByClass } from "./by-class";
import { countAttempts } from "./count-attempts";
import { daysOf, type DaySuccess, foldIntoWeeks, successByDay, type WeekSuccess } from "./over-time";
import {
  type CommonError,
  commonErrors,
  countFailures,
  type FailingTest,
  mostRemediated,
  type RemediatedTest,
} from "./rankings";
import { type FixStages, timeToFix, type TimeToFix, type Totals, totalsOf } from "./totals";

export interface Stats extends Totals, TimeToFix {
  byClass: ClassSuccess[];
  byDay: DaySuccess[];
  byWeek: WeekSuccess[];
  /** `failures` counts failed and flaky results; each later stage counts attempts. */
  funnel: { failures: number; sessions: number } & FixStages;
  commonErrors: CommonError[];
  mostFailingTests: FailingTest[];
  mostRemediatedTests: RemediatedTest[];
}

/** Over the attempts that began in the period, as they stand now. */
export async function getStats(deps: Deps, input: AttemptScope): Promise<Stats> {
  const { db } = deps;
  const scope = matching(input);
  const days = await daysOf(deps, input, scope);
  // Midnights are worked out here, so no database needs the time zone.
  const midnights = days.map((day) => startOfDay(day, input.timeZone ?? "UTC"));
  const [counts, time, failures, errors, mostRemediatedTests] = await Promise.all([
    countAttempts(db, scope, midnights),
    timeToFix(db, scope),
    countFailures(db, input),
    commonErrors(db, scope),
    mostRemediated(db, scope),
  ]);
  const { proven, merged, holding, ...totals } = totalsOf(counts);
  const byDay = successByDay(days, counts);
  return {
    ...{ ...totals, ...time, byClass: successByClass(counts), byDay, byWeek: foldIntoWeeks(byDay) },
    funnel: { failures: failures.total, sessions: totals.total, proven, merged, holding },
    ...{ commonErrors: errors, mostFailingTests: failures.top, mostRemediatedTests },
  };
}

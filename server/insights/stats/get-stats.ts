import type { AttemptScope } from "@/lib/contracts/insights";
import type { Deps } from "@/server/platform";
import { matching } from "../conditions";
import { type ClassSuccess, countByClass } from "./by-class";
import { countByDay, type DaySuccess, foldIntoWeeks, type WeekSuccess } from "./over-time";
import {
  type CommonError,
  commonErrors,
  countFailures,
  type FailingTest,
  mostRemediated,
  type RemediatedTest,
} from "./rankings";
import { countTotals, type FixStages, type Totals } from "./totals";

export interface Stats extends Totals {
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
  const [{ proven, merged, holding, ...totals }, byClass, byDay, failures, errors, mostRemediatedTests] =
    await Promise.all([
      countTotals(db, scope),
      countByClass(db, scope),
      countByDay(deps, input, scope),
      countFailures(db, input),
      commonErrors(db, scope),
      mostRemediated(db, scope),
    ]);
  return {
    ...{ ...totals, byClass, byDay, byWeek: foldIntoWeeks(byDay) },
    funnel: { failures: failures.total, sessions: totals.total, proven, merged, holding },
    ...{ commonErrors: errors, mostFailingTests: failures.top, mostRemediatedTests },
  };
}

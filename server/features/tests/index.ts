import { type Background, eraseFrom } from "@/server/platform";
import { ownersHandler } from "./owners";

export { annotateCause, forgetCauses, recordCauses } from "./causes";
export { classifyFailures } from "./classify-failures";
export { countResults, type Period } from "./history/count-results";
export { type EarlierResult, earlierResults } from "./history/earlier-results";
export { passedSince } from "./history/find-results";
export {
  outcomesInReport,
  type RecentResult,
  recentResults,
  type ReportResult,
  resultsInReport,
} from "./history/recent-results";
export { listOutcomes, type PackedResults, packResults, type ResultSet, type TestOutcome } from "./history/result-set";
export { addDays, dayOf, type ReportFilter, VISIBLE } from "./history/scan-reports";
export { addResults, lockHistory, recountDay, storeResults } from "./history/store-results";
export { carrySignatures, type ReportedFailure, type Signing } from "./identity/carry-signatures";
export { churnWarning, forgetTests } from "./identity/churn";
export { followJoins, type Join, joinRows, moveResults, partRows } from "./identity/joins";
export { type Names, numberList, numberTests } from "./identity/number-tests";
export { findRenames } from "./identity/renames";
export { matchNames } from "./match-names";
export { listOwners, ownersIn, ownersOfTests, pathsIn, tellOwners } from "./owners";
export { applyQuarantinePolicy, liftHealed, type Rehearsal, rehearsePolicy } from "./quarantine-policy";
export { getCause, listCauses, listCauseTests } from "./pages/causes";
export { getFailure, getTest, listTestRuns } from "./pages/get-test";
export { listTests } from "./pages/list-tests";
export { type FailureRow, readFailureRows, recordPeriod } from "./pages/track-record";
export { activeQuarantines, liftQuarantine, liftQuarantines, quarantineCheck, quarantineTest } from "./quarantine";

export const testsBackground: Background = {
  jobs: [ownersHandler],
  sweeps: [],
  erasers: [eraseFrom("Quarantine"), eraseFrom("Cause"), eraseFrom("DailyResults", 100), eraseFrom("Test")],
};

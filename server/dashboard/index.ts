export { getCause, listCauses, listCauseTests } from "./causes";
export { getFailure } from "./get-failure";
export { getHome } from "./get-home";
export { getReport } from "./get-report";
export { getTest, listTestRuns } from "./get-test";
export { listLanes, listReports } from "./list-reports";
export { listTests } from "./list-tests";
export { groupFailures, listFailureIds, listFailures } from "./report-failures";
export { containing, literally } from "./text";

export { annotateCause } from "./annotate-cause";
export { classifyFailures } from "./classify-failures";
export { decideReport } from "./decide-report";
export { matchNames } from "./match-names";
export { previewSettings } from "./preview-settings";
export { liftQuarantine, quarantineTest } from "./quarantine";
export { quarantineCheck } from "./quarantine-check";
export { readFailures, type ReportFailure } from "./read-failures";
export { expireOutageAlerts } from "./report-alerts";

export { attemptsCsv, metricsCsv } from "./csv";
export { type AttemptDetail, getAttempt } from "./get-attempt";
export { getPatch } from "./get-patch";
export { type AttemptPage, listAttempts } from "./list-attempts";
export type { AttemptSummary } from "./load-attempts";
export { periodOf } from "./period";
export { getStats, type Stats } from "./stats/get-stats";

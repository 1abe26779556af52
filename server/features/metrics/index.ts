export { attemptsCsv, metricsCsv } from "./csv";
export { renderMetrics } from "./prometheus";
export { getStats, type Stats } from "./stats";
export { getFlakeCosts } from "./flake-costs";

import { formatNumber, plural } from "@/lib/format";

export type TrackRecord = { runs: number; failed: number; flaky: number };

/** "Flaked in 8 of 13 runs". */
export function describeRecord({ runs, failed, flaky }: TrackRecord): string {
  if (runs === 0) return "No recent runs";
  const ofRuns = `of ${plural(runs, "run")}`;
  if (failed > 0 && flaky > 0) return `Failed in ${formatNumber(failed)}, flaked in ${formatNumber(flaky)} ${ofRuns}`;
  if (failed > 0) return `Failed in ${formatNumber(failed)} ${ofRuns}`;
  return flaky > 0 ? `Flaked in ${formatNumber(flaky)} ${ofRuns}` : `Passed in ${formatNumber(runs)} ${ofRuns}`;
}

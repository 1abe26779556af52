import { BookmarkCheck, CircleAlert, CircleMinus, Contrast, Hourglass, ShieldOff } from "lucide-react";
import { look, OUTCOMES, type StatusLook } from "@/components/ui/status-looks";
import type { ReportRow } from "./types";

export const KNOWN = look("Known", "neutral", BookmarkCheck, "No fix is requested automatically for this cause.");
export const QUARANTINED = look("Quarantined", "warning", ShieldOff, "The test's known errors do not fail the gate.");

type Run = Pick<ReportRow, "state" | "passed" | "failed" | "flaky" | "runErrorCount"> & { missingShards?: number[] };

/** Green only when the whole run is in, something ran and nothing went wrong. */
export function lookOfRun({ state, passed, failed, flaky, runErrorCount, missingShards }: Run): StatusLook {
  if (failed > 0) return { ...OUTCOMES.failed, meaning: "At least one test failed." };
  if (runErrorCount > 0) return look("Run error", "danger", CircleAlert, "Part of the run failed outside any test.");
  if (state === "waiting") return look("Waiting", "info", Hourglass, "More shards are to come.");
  if (missingShards?.length) return look("Incomplete", "warning", Contrast, "Some shards never arrived.");
  if (flaky > 0) return { ...OUTCOMES.flaky, meaning: "Some tests passed only on a retry." };
  if (passed === 0) return look("No tests", "neutral", CircleMinus, "No test was run.");
  return { ...OUTCOMES.passed, meaning: "Every test that ran passed." };
}

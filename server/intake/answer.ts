import type { UploadAnswer } from "@/lib/contracts/upload";
import { routes } from "@/lib/routes";
import type { Deps } from "@/server/platform";
import { stripColours } from "@/server/readers";
import { readFailures } from "@/server/triage";
import type { DecidedReport } from "./complete-report";

export function answerOf({ publicUrl }: Deps, { report, failures }: DecidedReport): UploadAnswer {
  const { id, project, warnings, total, passed, failed, flaky, skipped } = report;
  return {
    id,
    url: publicUrl + routes.report(project, id),
    warnings,
    runErrors: report.runErrors.map((text) => stripColours(text)),
    summary: { total, passed, failed, flaky, skipped },
    failures: failures.map(({ reportId, testNumber, known, passedOnRetry, ...failure }) => ({
      ...failure,
      outcome: passedOnRetry ? "flaky" : "failed",
    })),
    decision: { action: report.decisionAction ?? "wait", reason: report.decisionReason ?? "" },
  };
}

/** The answer for an upload that is already stored, or null. */
export async function repeatedAnswer(deps: Deps, fingerprint: string): Promise<UploadAnswer | null> {
  const upload = await deps.db.upload.findUnique({ where: { fingerprint }, include: { report: true } });
  return upload && answerOf(deps, { report: upload.report, failures: await readFailures(deps.db, [upload.reportId]) });
}

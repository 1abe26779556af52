import type { Db } from "@/server/platform";
import type { Candidate } from "./thresholds";

export interface ReportFailure extends Candidate {
  reportId: string;
  title: string;
  variant: string;
  previousFailures: number;
  quarantined: boolean;
}

/** The failures of some reports, in the order that they ran, without their long texts. */
export function readFailures(db: Db, reportIds: string[]): Promise<ReportFailure[]> {
  return db.$queryRaw<ReportFailure[]>`
    SELECT f.id, f."reportId", f."testNumber", f.signature, f.classification::text, f."passedOnRetry", f."previousFailures",
      f.quarantined, t.name, t.variant, t."titlePath"[cardinality(t."titlePath")] AS title, coalesce(c.known, false) AS known
    FROM "Failure" f
    JOIN "Test" t ON t.project = f.project AND t.number = f."testNumber"
    LEFT JOIN "Cause" c ON c.project = f.project AND c.signature = f.signature
    WHERE f."reportId" = ANY(${reportIds}::text[])
    ORDER BY f.position`;
}

import type { ProjectSettings } from "@/lib/contracts/project-settings";
import { plural } from "@/lib/format";
import type { Db } from "@/server/platform";
import { type Cover, type CoverQuery, findCovers, keyOf } from "./find-covers";

export interface DuplicateQuery extends CoverQuery {
  settings: Pick<ProjectSettings, "defaultBranch" | "maxUnsuccessfulAttempts">;
}

export interface Duplicate {
  code: "duplicate" | "too_many_attempts";
  reason: string;
}

const COVERED_BY: Record<Cover["kind"], string> = {
  waiting: "A waiting notification",
  repairing: "An open attempt",
  omitted: "An open attempt",
  in_review: "An unmerged fix",
};

/** A cancelled attempt says nothing about the test, nor does one that never came to it. */
async function countUnsuccessful(db: Db, { project, failures }: CoverQuery): Promise<Map<string, number>> {
  const rows = await db.$queryRaw<{ testNumber: number; signature: string; attempts: number }[]>`
    SELECT t."testNumber", t.signature, count(DISTINCT a.id)::int AS attempts
    FROM "AttemptTest" t JOIN "Attempt" a ON a.id = t."attemptId"
    WHERE t.project = ${project}
      AND t."testNumber" IN (SELECT unnest(${failures.map(({ testNumber }) => testNumber)}::int[]))
      AND (t.outcome IN ('failed', 'escalated', 'environment', 'not_reproduced')
        OR t.outcome = 'fixed' AND (a.review = 'closed' OR a."rerunPassed" IS FALSE OR a."regressedAt" IS NOT NULL))
    GROUP BY t."testNumber", t.signature`;
  return new Map(rows.map((row) => [keyOf(row), row.attempts]));
}

/** The failures to leave out, by id. To act on the answer, call `lockDispatch` first in the same transaction. */
export async function findDuplicates(db: Db, query: DuplicateQuery): Promise<Map<string, Duplicate>> {
  const duplicates = new Map<string, Duplicate>();
  if (query.failures.length === 0) return duplicates;
  const covers = await findCovers(db, query);
  const unsuccessful = await countUnsuccessful(db, query);
  for (const failure of query.failures) {
    const cover = covers.get(keyOf(failure));
    const attempts = unsuccessful.get(keyOf(failure)) ?? 0;
    if (cover) {
      const reason = `${COVERED_BY[cover.kind]} on ${cover.branch} already covers the same test and error.`;
      duplicates.set(failure.id, { code: "duplicate", reason });
    } else if (attempts >= query.settings.maxUnsuccessfulAttempts) {
      const reason = `The same test and error already had ${plural(attempts, "unsuccessful attempt")}. A person can still request a fix.`;
      duplicates.set(failure.id, { code: "too_many_attempts", reason });
    }
  }
  return duplicates;
}

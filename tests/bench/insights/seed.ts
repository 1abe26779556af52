import { addDays, packResults, storeResults } from "@/server/history";
import { transact } from "@/server/platform";
import type { TestServer } from "../../support/server";

export const SIZE = { attempts: 50_000, reports: 1000, tests: 10_000, days: 365 };

/** Generated data: one project, spread evenly over a year, with one to three tests an attempt. */
export async function seed({ api, db, deps }: TestServer, project: string) {
  const now = new Date();
  await api.projects.create.mutate({ name: project });
  await db.$executeRaw`
    INSERT INTO "Test" (project, number, key, name, file, variant)
    SELECT ${project}, n, n::text, 'shop.spec.ts › test ' || n, 'shop.spec.ts', '' FROM generate_series(1, ${SIZE.tests}::int) n`;
  await db.$executeRaw`
    INSERT INTO "Attempt" (id, project, "notificationId", workflow, branch, "sessionId", external, status, "triggeredAt",
      "completedAt", error, "fixDescription", "costUsd", patch, review, "rerunPassed")
    SELECT 'attempt-' || lpad(n::text, 28, '0'), ${project}, n::text, 'e2e', 'main', n::text, false, status::"AttemptStatus", at,
      at + n % 600 * interval '1 second', CASE status WHEN 'failed' THEN 'Error ' || n % 7 END, repeat('words ', 30), 0.3,
      CASE status WHEN 'fixed' THEN repeat('+ a line', 100) END, CASE status WHEN 'fixed' THEN 'merged'::"ReviewState" END,
      CASE status WHEN 'fixed' THEN n % 11 > 0 END
    FROM generate_series(${SIZE.attempts}::int, 1, -1) n,
      LATERAL (SELECT (ARRAY['fixed', 'fixed', 'fixed', 'escalated', 'failed'])[1 + n % 5] AS status,
        ${now}::timestamp - n * ${SIZE.days / SIZE.attempts}::float * interval '1 day' AS at) facts`;
  await db.$executeRaw`
    INSERT INTO "AttemptTest" ("attemptId", "failureId", position, project, "testNumber", name, signature, classification, outcome)
    SELECT a.id, a.id || p, p, a.project, test, 'shop.spec.ts › test ' || test, test::text,
      (enum_range(NULL::"Classification"))[1 + test % 4], a.status::text::"TestOutcome"
    FROM "Attempt" a, generate_series(0, a."sessionId"::int % 3) p,
      LATERAL (SELECT 1 + (a."sessionId"::int * 37 + p * 101) % ${SIZE.tests}::int AS test) facts`;

  const tests = Array.from({ length: SIZE.tests }, (_, index) => index + 1);
  const outcomes = tests.map((test) => (test % 100 === 0 ? "failed" : "passed"));
  const results = await packResults({ tests, outcomes, durationsMs: tests });
  const counts = { total: SIZE.tests, passed: SIZE.tests * 0.99, failed: SIZE.tests * 0.01, flaky: 0, skipped: 0 };
  for (let run = 0; run < SIZE.reports; run++) {
    const startedAt = addDays(now, (-run * SIZE.days) / SIZE.reports);
    const data = {
      project,
      workflow: "e2e",
      branch: "main",
      format: "junit",
      startedAt,
      createdAt: startedAt,
      ...counts,
    };
    await transact(deps, async (tx) =>
      storeResults(tx, await tx.report.create({ data: { ...data, state: "complete" } }), results),
    );
  }
  await db.$executeRaw`VACUUM (ANALYZE) "Attempt", "AttemptTest", "Test", "Report"`;
}

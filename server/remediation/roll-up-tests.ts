import { type Db, Prisma } from "@/server/platform";

/** Leaves out a test `t` that was only context. An attempt that ended before it began any counts for its first. */
export const WORKED_ON = Prisma.sql`(t.outcome IS DISTINCT FROM 'not_attempted' OR t.position = 0)`;

/** Call it in the transaction that adds these attempts' tests or changes their outcomes. */
export async function rollUpTests(db: Db, attemptIds: string[]): Promise<void> {
  await db.$executeRaw`
    UPDATE "Attempt" a SET ("workedClasses", "workedTests", "fixedTests") = (
      SELECT array_agg(DISTINCT t.classification),
        array_agg(DISTINCT t."testNumber") FILTER (WHERE t."testNumber" IS NOT NULL),
        array_agg(DISTINCT t."testNumber") FILTER (WHERE t."testNumber" IS NOT NULL AND t.outcome = 'fixed')
      FROM "AttemptTest" t WHERE t."attemptId" = a.id AND ${WORKED_ON}
    )
    WHERE a.id = ANY(${attemptIds}::text[])`;
}

import { setImmediate } from "node:timers/promises";
import type { Classification } from "@/lib/contracts/results";
import type { Db, DecisionAction, Prisma, Report, Tx, Upload } from "@/server/platform";

export interface ReportDecision {
  action: DecisionAction;
  code: string;
  reason: string;
}

/** No reader sees a report while it is `receiving`, so its failures can be written in short steps. */
export function openReport(db: Db, data: Omit<Prisma.ReportUncheckedCreateInput, "state">): Promise<Report> {
  return db.report.create({ data: { ...data, state: "receiving" } });
}

/** Leaves alone a report that has become visible. */
export async function discardReport(db: Db, id: string): Promise<void> {
  await db.report.deleteMany({ where: { id, state: "receiving" } });
}

/** The database fills in no default here, so each row must be whole. */
export async function addFailures(db: Db, rows: Prisma.FailureCreateManyInput[]): Promise<void> {
  await db.$executeRaw`
    INSERT INTO "Failure" SELECT * FROM json_populate_recordset(NULL::"Failure", ${JSON.stringify(rows)}::json)`;
}

export async function recordUpload(tx: Tx, data: Upload): Promise<void> {
  await tx.upload.createMany({ data });
}

/** Makes a report visible, with its decision and the warnings that it has gathered. */
export function settleReport(
  tx: Tx,
  { id, warnings }: Report,
  state: "waiting" | "complete",
  { action, code, reason }: ReportDecision,
): Promise<Report> {
  return tx.report.update({
    where: { id },
    data: { state, warnings, decisionAction: action, decisionCode: code, decisionReason: reason },
  });
}

/** Tells a report what became of its notification. With `ifChanged`, one that has this code already keeps its reason. */
export async function reviseDecision(
  tx: Tx,
  id: string,
  { action, code, reason }: ReportDecision,
  { ifChanged = false } = {},
): Promise<void> {
  await tx.report.updateMany({
    where: { id, ...(ifChanged && { NOT: { decisionCode: code } }) },
    data: { decisionAction: action, decisionCode: code, decisionReason: reason },
  });
}

export interface ReportFailure {
  id: string;
  testNumber: number;
  name: string;
  signature: string;
  classification: Classification;
  passedOnRetry: boolean;
  /** An engineer marked its cause as known. */
  known: boolean;
  reportId: string;
  title: string;
  variant: string;
  previousFailures: number;
  quarantined: boolean;
  failingOnDefaultBranch: boolean;
}

/** The standing failures of some reports, in the order that they ran, without their long texts. */
export async function readFailures(db: Db, reportIds: string[]): Promise<ReportFailure[]> {
  // As JSON, a slice to a row: the client would convert 100,000 plain rows without a pause, for seconds.
  const slices = await db.$queryRaw<{ rows: string }[]>`
    SELECT json_agg(failure ORDER BY f.position)::text AS rows
    FROM "Failure" f
    LEFT JOIN LATERAL (
      SELECT * FROM "Test" WHERE f.reported IS NULL AND "projectId" = f."projectId" AND number = f."testNumber" LIMIT 1
    ) t ON true
    LEFT JOIN "Cause" c ON c."projectId" = f."projectId" AND c.signature = f.signature,
    LATERAL (
      SELECT f.id, f."reportId", f."testNumber", f.signature, f.classification, f."passedOnRetry", f."previousFailures",
        f.quarantined, f."failingOnDefaultBranch", coalesce(f.reported->>'name', t.name) AS name,
        coalesce(f.reported->>'variant', t.variant) AS variant,
        coalesce(f.reported->'titlePath'->>-1, t."titlePath"[cardinality(t."titlePath")]) AS title,
        coalesce(c.known, false) AS known
    ) failure
    WHERE f."reportId" = ANY(${reportIds}::text[]) AND NOT f.replaced
    GROUP BY f.position / 10000 ORDER BY f.position / 10000`;
  const failures: ReportFailure[][] = [];
  for (const { rows } of slices) {
    if (failures.length > 0) await setImmediate();
    failures.push(JSON.parse(rows) as ReportFailure[]);
  }
  return failures.flat();
}

import type { Classification } from "@/lib/contracts/results";
import { AppError } from "@/lib/errors";
import { type Actor, recordAudit, requirePermission } from "@/server/features/access";
import { type Db, type Deps, type Quarantine, transact, type Tx } from "@/server/platform";
import { VISIBLE } from "./history/scan-reports";

/** Those in force now: a project's, or one test's. */
export function activeQuarantines({ db, clock }: Deps, projectId: string, testNumber?: number): Promise<Quarantine[]> {
  return db.quarantine.findMany({ where: { projectId, testNumber, liftedAt: null, expiresAt: { gt: clock.now() } } });
}

export type QuarantineCheck = (failure: {
  testNumber: number;
  signature: string;
  classification: Classification;
}) => boolean;

/** Tells whether a quarantine that is in force now covers a failure. Without `byPolicy`, only a person's counts. */
export async function quarantineCheck(
  { db, clock }: Deps,
  projectId: string,
  { byPolicy = true } = {},
): Promise<QuarantineCheck> {
  const inForce = await db.quarantine.findMany({
    where: { projectId, liftedAt: null, expiresAt: { gt: clock.now() }, ...(!byPolicy && { byPolicy }) },
  });
  const covered = new Map(
    inForce.flatMap((quarantine) =>
      quarantine.signatures.map((each) => [`${quarantine.testNumber}:${each}`, quarantine] as const),
    ),
  );
  return ({ testNumber, signature, classification }) => {
    const quarantine = covered.get(`${testNumber}:${signature}`);
    // Only a person may hide a test that is broken.
    return quarantine !== undefined && !(quarantine.byPolicy && classification === "PERSISTENT");
  };
}

/** Ends the quarantines of some tests, and counts those that were in force. */
export async function liftQuarantines(tx: Tx, projectId: string, tests: number[], now: Date): Promise<number> {
  const { count } = await tx.quarantine.updateMany({
    where: { projectId, testNumber: { in: tests }, liftedAt: null, expiresAt: { gt: now } },
    data: { liftedAt: now },
  });
  return count;
}

type TestAddress = { projectId: string; testNumber: number };
/** A test, or one of its failures, which is what an upload's answer names. */
export type TestReference = TestAddress | { failureId: string };

async function locate(db: Db, test: TestReference): Promise<TestAddress> {
  if (!("failureId" in test)) return { projectId: test.projectId, testNumber: test.testNumber };
  const found = await db.failure.findUnique({
    where: { id: test.failureId },
    select: { projectId: true, testNumber: true },
  });
  if (!found) throw new AppError("not_found", "There is no such failure.");
  return found;
}

/** Covers the errors that the test has had so far. An error that comes later stays uncovered however often it returns. */
export async function quarantineTest(
  deps: Deps,
  actor: Actor,
  input: TestReference & { reason: string; expiresAt: Date },
): Promise<Quarantine> {
  requirePermission(actor, "engineer");
  const { reason, expiresAt } = input;
  const now = deps.clock.now();
  if (expiresAt <= now) throw new AppError("bad_request", "The expiry must lie in the future.");
  return transact(deps, async (tx) => {
    const { projectId, testNumber } = await locate(tx, input);
    const known = await tx.failure.groupBy({ by: "signature", where: { projectId, testNumber, report: VISIBLE } });
    if (known.length === 0) throw new AppError("conflict", "This test has no recorded failure to quarantine.");
    await liftQuarantines(tx, projectId, [testNumber], now);
    const after = { reason, expiresAt: expiresAt.toISOString() };
    await recordAudit(deps, tx, actor, { action: "test.quarantined", projectId, targetId: String(testNumber), after });
    const signatures = known.map(({ signature }) => signature);
    return tx.quarantine.create({
      data: { projectId, testNumber, signatures, reason, expiresAt, createdBy: actor.name, createdAt: now },
    });
  });
}

export async function liftQuarantine(deps: Deps, actor: Actor, test: TestReference): Promise<void> {
  requirePermission(actor, "engineer");
  await transact(deps, async (tx) => {
    const { projectId, testNumber } = await locate(tx, test);
    if ((await liftQuarantines(tx, projectId, [testNumber], deps.clock.now())) === 0) {
      throw new AppError("conflict", "This test is not in quarantine.");
    }
    await recordAudit(deps, tx, actor, { action: "quarantine.lifted", projectId, targetId: String(testNumber) });
  });
}

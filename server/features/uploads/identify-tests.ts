// Joining two tests changes the rows of several features, and this one may call them all.
import { AppError } from "@/lib/errors";
import { testName, testOfIdentity } from "@/readers";
import { type Actor, recordAudit, requirePermission } from "@/server/features/access";
import { renumberAttemptTests } from "@/server/features/attempts";
import { renumberNotifiedTests } from "@/server/features/notifications";
import { renumberFailures, renumberShards, restOfRun } from "@/server/features/reports";
import * as tests from "@/server/features/tests";
import { type Deps, type Report, type Test, transact, type Tx } from "@/server/platform";
import type { Digest } from "./digest";
import type { DigestedFailure } from "./digest-failures";
import { unpackNames } from "./digest-names";

/** Call it under `lockHistory`. */
async function joinWithResults(deps: Deps, tx: Tx, projectId: string, joins: tests.Join[]): Promise<void> {
  await tests.joinRows(tx, projectId, joins, deps.clock.now());
  const reportIds = await tests.moveResults(tx, projectId, joins);
  await renumberFailures(tx, reportIds, joins);
  await renumberShards(tx, projectId, reportIds, joins);
  await renumberNotifiedTests(tx, projectId, joins);
  await renumberAttemptTests(tx, projectId, joins);
}

interface Upload {
  digest: Digest;
  shardIndex: number | null;
  /** The stored report of its earlier shards. */
  run: Report | null;
  defaultBranch: string;
  giveWay(): Promise<void>;
}

/** The test of each of an upload's results, with renames and moves followed. */
export async function identifyTests(
  deps: Deps,
  report: Report,
  { digest, shardIndex, run, defaultBranch, giveWay }: Upload,
): Promise<{ tests: Uint32Array; hasNew: boolean }> {
  const { projectId } = report;
  const { tests: inRun, isLast } =
    shardIndex === null ? { tests: [], isLast: true } : await restOfRun(deps.db, report, run, shardIndex);
  const list = { hash: digest.names.hash, read: () => unpackNames(digest.names) };
  const { rows, hasNew } = await tests.numberList(deps, projectId, list, { inRun, giveWay });
  const follow = (): Promise<Uint32Array> => tests.followJoins(deps, projectId, rows, report.branch === defaultBranch);
  const numbers = await follow();
  // Until the last shard, a test that is missing may yet come.
  if (!isLast || !(hasNew || run)) return { tests: numbers, hasNew };

  await giveWay();
  const held = new Set([...numbers, ...inRun]);
  const joins = await tests.findRenames(deps.db, { report, earlierShards: run, defaultBranch, tests: held });
  if (joins.length === 0) return { tests: numbers, hasNew };
  await transact(deps, async (tx) => {
    await tests.lockHistory(tx, projectId);
    await joinWithResults(deps, tx, projectId, joins);
  });
  return { tests: await follow(), hasNew };
}

type IdentifiedFailure = DigestedFailure & { testNumber: number; reported: tests.ReportedFailure };

/** Gives each failure its test, and the signature under which that test's history knows its error. */
export async function identifyFailures(
  { db }: Deps,
  report: Report,
  numbers: Uint32Array,
  failures: DigestedFailure[],
): Promise<IdentifiedFailure[]> {
  // In place, as copies of 100,000 failures take seconds.
  const named = failures.map((failure) => {
    const test = testOfIdentity(failure.shownKey);
    return Object.assign(failure, {
      test,
      title: test.titlePath.at(-1) ?? "",
      testNumber: numbers[failure.position] ?? 0,
    });
  });
  const carried = await tests.carrySignatures(db, report, named);
  return named.map((failure, index) => {
    const { signature = failure.signature, pattern = signature } = carried[index] ?? {};
    const { file, titlePath, variant } = failure.test;
    const { withinTest } = failure.signing;
    const ranAfter = failure.before?.flatMap((position) => numbers[position] ?? []);
    const reported = { name: testName(failure.test), file, titlePath, variant, withinTest, pattern, ranAfter };
    return Object.assign(failure, { signature, reported });
  });
}

async function findTest(tx: Tx, projectId: string, number: number): Promise<Test> {
  const test = await tx.test.findUnique({ where: { projectId_number: { projectId, number } } });
  if (!test) throw new AppError("not_found", "There is no such test.");
  return test;
}

type Address = { projectId: string; testNumber: number };

/** The older test goes on, with the names, results, quarantine and fixes of both. */
export async function joinTests(
  deps: Deps,
  actor: Actor,
  { projectId, testNumber, otherNumber }: Address & { otherNumber: number },
): Promise<{ testNumber: number }> {
  requirePermission(actor, "engineer");
  return transact(deps, async (tx) => {
    await tests.lockHistory(tx, projectId);
    const both = [await findTest(tx, projectId, testNumber), await findTest(tx, projectId, otherNumber)];
    const numbers = both.map((test) => test.joinedTo ?? test.number);
    const [to, from] = [Math.min(...numbers), Math.max(...numbers)];
    if (from === to) throw new AppError("conflict", "These are one test already.");
    await joinWithResults(deps, tx, projectId, [{ from, to, as: "joined" }]);
    const after = { names: both.map((test) => test.name) };
    await recordAudit(deps, tx, actor, { action: "test.joined", projectId, targetId: String(to), after });
    return { testNumber: to };
  });
}

/** `testNumber` is that of the joined name. */
export async function partTest(deps: Deps, actor: Actor, { projectId, testNumber }: Address): Promise<void> {
  requirePermission(actor, "engineer");
  await transact(deps, async (tx) => {
    await tests.lockHistory(tx, projectId);
    const { joinedTo, name } = await findTest(tx, projectId, testNumber);
    if (joinedTo === null) throw new AppError("conflict", "This name is not joined to another test.");
    await tests.partRows(tx, projectId, [testNumber]);
    await recordAudit(deps, tx, actor, {
      action: "test.parted",
      projectId,
      targetId: String(joinedTo),
      after: { name },
    });
  });
}

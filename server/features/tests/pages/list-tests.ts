import type { ListTestsInput } from "@/lib/contracts/dashboard";
import { clip } from "@/lib/text";
import type { Identified } from "@/server/features/projects";
import { type Db, type Deps, LINE_LENGTH, literally, type Page, pageOf } from "@/server/platform";
import { countResults } from "../history/count-results";
import { testsByOwner } from "../owners";
import { activeQuarantines } from "../quarantine";
import { recordOf, recordPeriod, type TrackRecord } from "./track-record";

const PAGE_SIZE = 50;

export interface TestRow {
  testNumber: number;
  name: string;
  variant: string;
  quarantined: boolean;
  record: TrackRecord;
}

/** One array, since a row for each of 100,000 matches is slow to carry. */
async function findTests(db: Db, projectId: string, search: string): Promise<number[]> {
  const [found] = await db.$queryRaw<{ numbers: number[] | null }[]>`
    SELECT array_agg(DISTINCT coalesce("joinedTo", number)) AS numbers FROM "Test"
    WHERE "projectId" = ${projectId} AND concat(name, ' [', variant, '] ', package, ' ', "firstName"->>'name') ILIKE ${`%${literally(search)}%`}`;
  return found?.numbers ?? [];
}

/** How often each test failed outright and was classed as flaky for passing in other runs. */
async function flakesAcrossRuns(db: Db, projectId: string, from: Date): Promise<Map<number, number>> {
  const [found] = await db.$queryRaw<{ counts: [number, number][] | null }[]>`
    SELECT json_agg(json_build_array("testNumber", flakes)) AS counts FROM (
      SELECT "testNumber", count(*) AS flakes FROM "Failure"
      WHERE "projectId" = ${projectId} AND classification = 'FLAKY' AND NOT "passedOnRetry" AND "startedAt" >= ${from}
      GROUP BY 1
    ) AS tests`;
  return new Map(found?.counts);
}

/** The tests that ran in the period, those with most failures and flakes first. A search finds older ones too. */
export async function listTests(
  deps: Deps,
  { projectId, search, kind, owner, cursor, limit }: Identified<ListTestsInput>,
): Promise<Page<TestRow> & { total: number; days: number }> {
  const [{ from, days }, quarantines, found] = await Promise.all([
    recordPeriod(deps, projectId),
    activeQuarantines(deps, projectId),
    search ? findTests(deps.db, projectId, search) : undefined,
  ]);
  const quarantined = new Set(quarantines.map(({ testNumber }) => testNumber));
  let tests = found;
  if (kind === "quarantined") tests = tests?.filter((test) => quarantined.has(test)) ?? [...quarantined];
  if (owner) {
    const own = new Set((await testsByOwner(deps, projectId)).get(owner));
    tests = tests?.filter((test) => own.has(test)) ?? [...own];
  }

  const counted = kind === "quarantined" ? null : kind;
  const [across, counts] = await Promise.all([
    kind === "flaky" ? flakesAcrossRuns(deps.db, projectId, from) : null,
    countResults(deps.db, { projectId, from, tests }),
  ]);
  const weight = ({ testNumber, record }: Pick<TestRow, "testNumber" | "record">): number =>
    counted ? record[counted] + (across?.get(testNumber) ?? 0) : record.failed + record.flaky;
  const ranked = Array.from(counts, ([testNumber, summary]) => ({ testNumber, record: recordOf(summary) }))
    .filter((row) => !counted || weight(row) > 0)
    .sort((a, b) => weight(b) - weight(a) || b.record.failed - a.record.failed || a.testNumber - b.testNumber);

  const page = pageOf(ranked, cursor, limit ?? PAGE_SIZE);
  const named = await deps.db.test.findMany({
    where: { projectId, number: { in: page.items.map(({ testNumber }) => testNumber) } },
    select: { number: true, name: true, variant: true },
  });
  const items = page.items.flatMap((row) => {
    const test = named.find(({ number }) => number === row.testNumber);
    if (!test) return [];
    return [
      {
        ...row,
        name: clip(test.name, LINE_LENGTH),
        variant: clip(test.variant, LINE_LENGTH),
        quarantined: quarantined.has(test.number),
      },
    ];
  });
  return { ...page, items, total: ranked.length, days };
}

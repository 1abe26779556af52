import type { BySignature, ListCausesInput } from "@/lib/contracts/dashboard";
import { AppError } from "@/lib/errors";
import { clip } from "@/lib/text";
import type { Identified } from "@/server/features/projects";
import {
  type Cause,
  containing,
  type Db,
  type Deps,
  headline,
  LINE_LENGTH,
  type Page,
  Prisma,
} from "@/server/platform";
import { VISIBLE } from "../history/scan-reports";
import { ownersOfTests, testsByOwner } from "../owners";
import { type FailureRow, readFailureRows } from "./track-record";

const PAGE_SIZE = 25;
/** How many of a cause's latest failures are counted, so that an outage's millions cost no more than these. */
const COUNTED = { inList: 500, onPage: 5000 };

export interface Spread {
  failures: number;
  tests: number;
  runs: number;
  /** There are more failures than were counted, so each figure is a lower bound. */
  capped: boolean;
}

function latestFailures(projectId: string, signature: Prisma.Sql, limit: number): Prisma.Sql {
  return Prisma.sql`(
    SELECT f.id, f."testNumber", f."reportId", f."startedAt" FROM "Failure" f
    WHERE f."projectId" = ${projectId} AND f.signature = ${signature}
      AND f."reportId" NOT IN (SELECT id FROM "Report" WHERE state = 'receiving')
    ORDER BY f."startedAt" DESC LIMIT ${limit}
  ) latest`;
}

async function withSpread(db: Db, projectId: string, causes: Cause[], limit: number): Promise<(Cause & Spread)[]> {
  const counts = await db.$queryRaw<(Omit<Spread, "capped"> & { signature: string })[]>`
    SELECT wanted.signature, count(*)::int AS failures,
      count(DISTINCT "testNumber")::int AS tests, count(DISTINCT "reportId" COLLATE "C")::int AS runs
    FROM unnest(${causes.map(({ signature }) => signature)}::text[]) AS wanted(signature),
      LATERAL ${latestFailures(projectId, Prisma.sql`wanted.signature`, limit)}
    GROUP BY wanted.signature`;
  return causes.map((cause) => {
    const { failures = 0, tests = 0, runs = 0 } = counts.find(({ signature }) => signature === cause.signature) ?? {};
    return { ...cause, summary: headline(cause.summary), failures, tests, runs, capped: failures === limit };
  });
}

async function causesOfOwner(deps: Deps, projectId: string, owner: string): Promise<string[]> {
  const tests = (await testsByOwner(deps, projectId)).get(owner) ?? [];
  const rows = await deps.db.$queryRaw<{ signature: string }[]>`
    SELECT signature FROM "Failure" WHERE "projectId" = ${projectId} AND "testNumber" = ANY(${tests}::int[])
    GROUP BY signature ORDER BY max("startedAt") DESC LIMIT ${COUNTED.onPage}`;
  return rows.map(({ signature }) => signature);
}

/** The most recently seen first. */
export async function listCauses(
  deps: Deps,
  input: Identified<ListCausesInput>,
): Promise<Page<Cause & Spread> & { hasReports: boolean }> {
  const { db } = deps;
  const { projectId, search, standing, owner } = input;
  const start = input.cursor ?? 0;
  const causes = await db.cause.findMany({
    where: {
      projectId,
      ...(owner && { signature: { in: await causesOfOwner(deps, projectId, owner) } }),
      ...(standing && { known: standing === "known" }),
      ...(search && { OR: [{ summary: containing(search) }, { note: containing(search) }] }),
    },
    orderBy: [{ lastSeen: "desc" }, { signature: "asc" }],
    skip: start,
    take: PAGE_SIZE + 1,
  });
  const page = causes.slice(0, PAGE_SIZE).map((cause) => ({ ...cause, note: clip(cause.note, LINE_LENGTH) }));
  return {
    items: await withSpread(db, projectId, page, COUNTED.inList),
    nextCursor: causes.length > PAGE_SIZE ? start + PAGE_SIZE : null,
    hasReports: (await db.report.findFirst({ where: { projectId, ...VISIBLE }, select: { id: true } })) !== null,
  };
}

export async function getCause(
  deps: Deps,
  { projectId, signature }: Identified<BySignature>,
): Promise<Cause & Spread & { example: { reportId: string; message: string } | null; owners: string[] }> {
  const { db } = deps;
  const [cause] = await withSpread(
    db,
    projectId,
    await db.cause.findMany({ where: { projectId, signature } }),
    COUNTED.onPage,
  );
  if (!cause) throw new AppError("not_found", "There is no such cause.");
  const example = await db.failure.findFirst({
    where: { projectId, signature, report: VISIBLE },
    orderBy: { startedAt: "desc" },
    select: { reportId: true, message: true },
  });
  const tests = await db.$queryRaw<{ testNumber: number }[]>`
    SELECT DISTINCT "testNumber" FROM ${latestFailures(projectId, Prisma.sql`${signature}`, COUNTED.inList)}`;
  const numbers = tests.map(({ testNumber }) => testNumber);
  return { ...cause, example, owners: await ownersOfTests(deps, projectId, numbers) };
}

/** The tests that failed with a cause, each by its latest such failure, the most recent first. */
export async function listCauseTests(
  deps: Deps,
  input: Identified<BySignature>,
): Promise<Page<FailureRow & { failures: number }>> {
  const { projectId, signature } = input;
  const start = input.cursor ?? 0;
  const tests = await deps.db.$queryRaw<{ id: string; failures: number }[]>`
    SELECT (array_agg(id ORDER BY "startedAt" DESC))[1] AS id, count(*)::int AS failures
    FROM ${latestFailures(projectId, Prisma.sql`${signature}`, COUNTED.onPage)}
    GROUP BY "testNumber" ORDER BY max("startedAt") DESC, "testNumber" LIMIT ${PAGE_SIZE + 1} OFFSET ${start}`;
  const failuresOf = new Map(tests.slice(0, PAGE_SIZE).map(({ id, failures }) => [id, failures]));
  const rows = await readFailureRows(deps, projectId, [...failuresOf.keys()]);
  return {
    items: rows.map((row) => ({ ...row, failures: failuresOf.get(row.id) ?? 0 })),
    nextCursor: tests.length > PAGE_SIZE ? start + PAGE_SIZE : null,
  };
}

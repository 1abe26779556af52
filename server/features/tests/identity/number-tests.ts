import { hash } from "node:crypto";
import { setImmediate } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import { identifier, type KeyFacts, testName, testOfIdentity, spellingOf } from "@/readers";
import { holdProject } from "@/server/features/projects";
import { type Db, type Deps, lockKey, transact, type Tx } from "@/server/platform";
import { dayOf } from "../history/scan-reports";

const TESTS_PER_TRANSACTION = 2500;
const REMEMBERED_TESTS = 600_000;

/** The number of a key's own row never changes, so each process remembers those it has seen. */
interface Memory {
  day: number;
  /** By project. */
  numbers: LRUCache<string, Map<string, number>>;
  /** By project and the hash of a whole report's names. */
  lists: LRUCache<string, Uint32Array>;
}

const memories = new WeakMap<Deps, Memory>();

/** Only for the day, since retention may remove a test that has had no result for longer. */
function memoryOf(deps: Deps): Memory {
  const [day, known] = [dayOf(deps.clock.now()).getTime(), memories.get(deps)];
  if (known?.day === day) return known;
  const memory: Memory = {
    day,
    numbers: new LRUCache({ maxSize: REMEMBERED_TESTS, sizeCalculation: (tests) => tests.size + 1 }),
    lists: new LRUCache({ max: 1000, maxSize: 4 * REMEMBERED_TESTS, sizeCalculation: (rows) => rows.length + 1 }),
  };
  memories.set(deps, memory);
  return memory;
}

const hashOf = (key: string): string => hash("sha256", key, "base64url").slice(0, 22);

export interface Naming {
  facts?: Map<string, KeyFacts>;
  /** The tests in the other shards of the run. */
  inRun?: Iterable<number>;
  /** Awaited between steps. */
  giveWay?: () => Promise<void>;
}

interface Lookup {
  projectId: string;
  facts: Map<string, KeyFacts>;
  /** The tests that the run is known to hold, so that no other name of it can stand for them. */
  taken: Set<number>;
  /** The unknown names have no row with a number up to this one. */
  searchedTo?: number;
}

async function lastNumber(db: Db, projectId: string): Promise<number> {
  // Prisma's `aggregate` would read every row.
  const last = await db.test.findFirst({ where: { projectId }, orderBy: { number: "desc" }, select: { number: true } });
  return last?.number ?? 0;
}

async function findByKey(tx: Tx, projectId: string, keys: string[]): Promise<Map<string, number>> {
  const byHash = new Map(keys.map((key) => [hashOf(key), key]));
  const rows = await tx.$queryRaw<{ key: string; number: number }[]>`
    SELECT key, number FROM "Test"
    WHERE "projectId" = ${projectId} AND key = ANY(string_to_array(${[...byHash.keys()].join()}, ','))`;
  return new Map(rows.map(({ key, number }) => [byHash.get(key) ?? "", number]));
}

/** The first release stored no stems. Those of a file are made when one of its names is first unknown. */
async function fillStems(tx: Tx, projectId: string, files: string[]): Promise<void> {
  const rows = await tx.test.findMany({
    where: { projectId, stem: null, file: { in: files } },
    select: { number: true, key: true, file: true, titlePath: true, variant: true },
    orderBy: { number: "desc" },
    take: 4 * TESTS_PER_TRANSACTION,
  });
  if (rows.length === 0) return;
  const facts = new Map<string, KeyFacts>();
  const identify = identifier((name) => spellingOf(name, (text) => text), facts);
  const stems = rows.map((row) => {
    const stem = facts.get(identify(row))?.stem;
    return stem ? hashOf(stem) : row.key;
  });
  await tx.$executeRaw`
    UPDATE "Test" t SET stem = s.stem FROM unnest(${rows.map((row) => row.number)}::int[], ${stems}::text[]) s(number, stem)
    WHERE t."projectId" = ${projectId} AND t.number = s.number`;
}

/** Pairs unknown names, in order, with the absent tests that differ from them only by tags or volatile parts. */
async function matchStems(tx: Tx, { projectId, facts, taken }: Lookup, keys: string[]): Promise<Map<string, number>> {
  await fillStems(tx, projectId, [...new Set(keys.map((key) => testOfIdentity(key).file))]);
  const wanted = new Map<string, string[]>();
  for (const key of keys) {
    const stem = hashOf(facts.get(key)?.stem ?? key);
    if (!wanted.get(stem)?.push(key)) wanted.set(stem, [key]);
  }
  const stems = [...wanted.keys()].join();
  const groups = await tx.$queryRaw<{ stem: string; numbers: number[] }[]>`
    SELECT stem, array_agg(number ORDER BY number) AS numbers FROM (
      SELECT stem, number FROM "Test"
      WHERE "projectId" = ${projectId} AND stem <> '' AND stem = ANY(string_to_array(${stems}, ','))
      UNION ALL SELECT key, number FROM "Test"
      WHERE "projectId" = ${projectId} AND stem = '' AND key = ANY(string_to_array(${stems}, ','))
    ) AS found GROUP BY stem`;
  const matched = new Map<string, number>();
  for (const { stem, numbers } of groups) {
    const names = wanted.get(stem) ?? [];
    const absent = numbers.filter((number) => !taken.has(number)).slice(-names.length);
    absent.forEach((number, index) => matched.set(names[index] ?? "", number));
  }
  return matched;
}

/**
 * The tests of the first release that these names continue. It may have stored several packages' or targets' tests as
 * one. The first to come takes that one over, and the others share it only if one of its failures may be theirs.
 */
async function matchReleased(tx: Tx, lookup: Lookup, keys: string[]): Promise<Map<string, number>> {
  const { projectId, facts, taken } = lookup;
  const claims = keys.flatMap((key) => {
    const released = facts.get(key)?.released;
    return released ? [{ key, hash: hashOf(released), file: testOfIdentity(key).file }] : [];
  });
  if (claims.length === 0) return new Map();
  const oldest = await tx.test.findFirst({ where: { projectId }, orderBy: { number: "asc" } });
  if (oldest?.createdAt !== null) return new Map();
  const rows = await tx.$queryRaw<{ place: number; number: number; claimed: boolean; mine: boolean | null }[]>`
    SELECT c.place::int, coalesce(t."joinedTo", t.number) AS number,
      EXISTS (SELECT FROM "Test" o WHERE o."projectId" = t."projectId" AND o."joinedTo" = t.number) AS claimed,
      (SELECT bool_or(strpos(f.stack, c.file) > 0 OR strpos(f.stack, '/' || t.file) = 0) FROM (
        SELECT replace(coalesce(stack, ''), chr(92), '/') AS stack FROM "Failure"
        WHERE "projectId" = t."projectId" AND "testNumber" = t.number AND reported IS NULL
        ORDER BY "startedAt" DESC LIMIT 20) f) AS mine
    FROM unnest(${claims.map((each) => each.hash)}::text[], ${claims.map((each) => each.file)}::text[])
      WITH ORDINALITY c(key, file, place)
    JOIN "Test" t ON t."projectId" = ${projectId} AND t.key = c.key AND t."createdAt" IS NULL ORDER BY c.place`;
  const matched = new Map<string, number>();
  for (const { place, number, claimed, mine } of rows) {
    if (!(mine ?? (!claimed && !taken.has(number)))) continue;
    matched.set(claims[place - 1]?.key ?? "", number);
    taken.add(number);
  }
  return matched;
}

/** Returns the numbers of the rows that it added, and those that it lent to names that change with each run. */
async function addTests(deps: Deps, tx: Tx, lookup: Lookup, keys: string[]) {
  const { projectId, facts, taken } = lookup;
  await lockKey(tx, `tests:${projectId}`);
  let last = await lastNumber(tx, projectId);
  // Another upload may have added some meanwhile.
  const isAlone = last === lookup.searchedTo;
  const own = isAlone ? new Map<string, number>() : await findByKey(tx, projectId, keys);
  const unknown = keys.filter((key) => !own.has(key));
  const continued = await matchReleased(tx, lookup, unknown);
  const unmatched = unknown.filter((key) => !continued.has(key));
  // A run that holds as many tests as there are numbers leaves none to lend.
  const lent = taken.size < last ? await matchStems(tx, lookup, unmatched) : new Map<string, number>();
  const createdAt = deps.clock.now().toISOString();
  const rows = unknown
    .filter((key) => !lent.has(key))
    .map((key) => {
      const { shown = key, stem } = facts.get(key) ?? {};
      const [test, joinedTo] = [testOfIdentity(shown), continued.get(key)];
      own.set(key, ++last);
      return Object.assign(
        test,
        { key: hashOf(key), stem: stem ? hashOf(stem) : "", number: last, name: testName(test) },
        { projectId, createdAt, isShown: false },
        joinedTo && { joinedTo, joinedAs: "upgraded", joinedAt: createdAt },
      );
    });
  if (rows.length > 0) {
    await holdProject(tx, projectId);
    await tx.$executeRaw`INSERT INTO "Test" SELECT * FROM json_populate_recordset(NULL::"Test", ${JSON.stringify(rows)}::json)`;
  }
  if (isAlone) lookup.searchedTo = last;
  for (const number of [...own.values(), ...lent.values()]) taken.add(number);
  return { own, lent };
}

/** The first release stored names unmasked, and an admin may have added a pattern since. */
async function maskStoredNames(tx: Tx, { projectId, facts }: Lookup, found: Map<string, number>): Promise<void> {
  const rows = [...found].flatMap(([key, number]) => {
    const shown = facts.get(key)?.shown;
    return shown ? [{ ...testOfIdentity(shown), number, name: testName(testOfIdentity(shown)) }] : [];
  });
  if (rows.length === 0) return;
  await tx.$executeRaw`
    UPDATE "Test" t SET name = s.name, file = s.file, "titlePath" = s."titlePath", variant = s.variant
    FROM json_populate_recordset(NULL::"Test", ${JSON.stringify(rows)}::json) s
    WHERE t."projectId" = ${projectId} AND t.number = s.number AND t.name <> s.name AND t."firstName" IS NULL`;
}

function* slices<Item>(items: Item[]): Generator<Item[]> {
  for (let at = 0; at < items.length; at += TESTS_PER_TRANSACTION) yield items.slice(at, at + TESTS_PER_TRANSACTION);
}

type Numbered = { rows: Uint32Array; hasNew: boolean };

/** The row of each name, which is added now if it is new. A row may be joined to another: see `followJoins`. */
export async function numberTests(
  deps: Deps,
  projectId: string,
  keys: string[],
  { facts = new Map(), inRun = [], giveWay }: Naming = {},
): Promise<Numbered & { hasBorrowed: boolean }> {
  const memory = memoryOf(deps).numbers;
  const numbers = memory.get(projectId) ?? new Map<string, number>();
  const lookup: Lookup = { projectId, facts, taken: new Set<number>() };
  const rows = new Uint32Array(keys.length);
  const unknown = new Set<string>();
  let at = 0;
  for (const slice of slices(keys)) {
    await giveWay?.();
    const known = slice.map((key) => numbers.get(key));
    const missing = slice.filter((_, index) => !known[index]);
    if (missing.length > 0) lookup.searchedTo ??= await lastNumber(deps.db, projectId);
    // Either way other requests get a turn.
    if (missing.length === 0 || lookup.searchedTo === 0) await setImmediate();
    else {
      await transact(deps, async (tx) => {
        const found = await findByKey(tx, projectId, missing);
        await maskStoredNames(tx, lookup, found);
        for (const [key, number] of found) numbers.set(key, number);
      });
    }
    slice.forEach((key, index) => {
      if (!(rows[at++] = known[index] ?? numbers.get(key) ?? 0)) unknown.add(key);
    });
  }

  let hasNew = false;
  const borrowed = new Map<string, number>();
  if (unknown.size > 0) {
    lookup.taken = new Set([...rows, ...inRun]);
    lookup.taken.delete(0);
    for (const slice of slices([...unknown])) {
      await giveWay?.();
      const { own, lent } = await transact(deps, (tx) => addTests(deps, tx, lookup, slice));
      for (const [key, number] of own) numbers.set(key, number);
      for (const [key, number] of lent) borrowed.set(key, number);
      hasNew ||= own.size > 0;
    }
    keys.forEach((key, index) => (rows[index] ||= numbers.get(key) ?? borrowed.get(key) ?? 0));
  }
  // Setting it anew has its size counted anew.
  memory.delete(projectId);
  memory.set(projectId, numbers);
  return { rows, hasNew, hasBorrowed: borrowed.size > 0 };
}

export type Names = { keys: string[]; facts: Map<string, KeyFacts> };

/** Most runs hold the very names of an earlier one, in its order. Those need not even be read. */
export async function numberList(
  deps: Deps,
  projectId: string,
  list: { hash: string; read(): Promise<Names> },
  naming: Omit<Naming, "facts">,
): Promise<Numbered> {
  const [{ lists }, id] = [memoryOf(deps), `${projectId} ${list.hash}`];
  const known = lists.get(id);
  if (known) return { rows: known.slice(), hasNew: false };
  const { keys, facts } = await list.read();
  const { hasBorrowed, ...numbered } = await numberTests(deps, projectId, keys, { ...naming, facts });
  // Which row is lent depends on the rest of the run.
  if (!hasBorrowed) lists.set(id, numbered.rows.slice());
  return numbered;
}

// A failure is stored under the signature that its test already has for that error, so nothing stored is rewritten.
import { setImmediate } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import { patternOf, readError, variationOf } from "@/readers";
import { createMasker } from "@/readers/masking";
import type { Db, Test } from "@/server/platform";

const EARLIER_FAILURES = 20;
const KNOWN_CAUSES = 200;
/** Past this many in a batch, failures are compared by their hashes alone. */
const READ_TESTS = 300;
const READ_LENGTH = 8000;

export interface Signing {
  /** By the first release's rules. */
  released: string;
  withinTest: string;
  isPlaced: boolean;
  /** Unmasked, so never stored. */
  text: string;
}

/** Stored with a failure, since its test may be shown under another name and its signature may be an older one. */
export type ReportedFailure = Pick<Test, "name" | "file" | "titlePath" | "variant"> & {
  withinTest: string;
  pattern: string;
  /** The number of one test in each of the files that ran just before it, the latest first. */
  ranAfter?: number[];
};

type Texts = { message: string; stack: string | null; snippet: string | null };
type Incoming = Texts & { testNumber: number; signature: string; signing: Signing };
type Carried = { signature: string; pattern: string };

interface Earlier extends Texts {
  signature: string;
  /** Null if the first release stored it. */
  withinTest: string | null;
  commit: string | null;
  /** How many of a quarantine, an attempt and an engineer's note hang on its signature. */
  ties: number;
}

async function readEarlier(db: Db, projectId: string, tests: number[]): Promise<Map<number, Earlier[]>> {
  const groups = await db.$queryRaw<{ test: number; rows: string }[]>`
    SELECT w.test, json_agg(e ORDER BY e.ties DESC, e."startedAt" DESC)::text AS rows
    FROM unnest(${tests}::int[]) WITH ORDINALITY w(test, place),
    LATERAL (SELECT CASE WHEN place <= ${READ_TESTS}::int THEN ${READ_LENGTH}::int ELSE 0 END AS length) l,
    LATERAL (
      SELECT f.signature, f."startedAt", f.reported->>'withinTest' AS "withinTest", left(f.message, l.length) AS message,
        CASE WHEN f.reported IS NULL THEN left(f.stack, l.length) END AS stack, left(f.snippet, l.length) AS snippet,
        (SELECT commit FROM "Report" WHERE id = f."reportId") AS commit,
        (EXISTS (SELECT FROM "Quarantine" q WHERE q."projectId" = f."projectId" AND q."testNumber" = w.test
          AND q."liftedAt" IS NULL AND f.signature = ANY(q.signatures)))::int
        + (EXISTS (SELECT FROM "AttemptTest" a WHERE a."projectId" = f."projectId" AND a."testNumber" = w.test
          AND a.signature = f.signature))::int
        + (EXISTS (SELECT FROM "Cause" c WHERE c."projectId" = f."projectId" AND c.signature = f.signature
          AND (c.known OR c.note <> '')))::int AS ties
      FROM (SELECT * FROM "Failure" WHERE "projectId" = ${projectId} AND "testNumber" = w.test
        ORDER BY "startedAt" DESC LIMIT ${EARLIER_FAILURES}) f) e
    GROUP BY w.test`;
  return new Map(groups.map(({ test, rows }) => [test, JSON.parse(rows) as Earlier[]]));
}

function readKnown(db: Db, projectId: string): Promise<(Texts & { signature: string; title: string })[]> {
  return db.$queryRaw`
    SELECT c.signature, left(f.message, ${READ_LENGTH}::int) AS message, NULL::text AS stack, NULL::text AS snippet,
      t."titlePath"[cardinality(t."titlePath")] AS title
    FROM (SELECT * FROM "Cause" WHERE "projectId" = ${projectId} AND (known OR note <> '')
      ORDER BY "lastSeen" DESC LIMIT ${KNOWN_CAUSES}) c,
    LATERAL (SELECT * FROM "Failure" WHERE "projectId" = c."projectId" AND signature = c.signature
      ORDER BY "startedAt" LIMIT 1) f
    JOIN "Test" t ON t."projectId" = f."projectId" AND t.number = f."testNumber" WHERE f.reported IS NULL`;
}

/** Stored texts are masked, by whichever rules held then. Masking both sides again makes them comparable. */
function rereader(): (texts: Texts, title: string) => ReturnType<typeof readError> {
  const mask = createMasker({}).text;
  const cut = (text: string | null): string => mask(text?.slice(0, READ_LENGTH) ?? "");
  const cache = new LRUCache<string, ReturnType<typeof readError>>({ max: 200 });
  return ({ message, stack, snippet }, test) => {
    const key = [message, stack, snippet, test].map((text) => text?.slice(0, READ_LENGTH)).join("\0");
    const reading =
      cache.get(key) ?? readError({ message: cut(message), stack: cut(stack), snippet: cut(snippet), test });
    cache.set(key, reading);
    return reading;
  };
}

function fromOwnHistory(
  failure: Incoming,
  commit: string | null,
  earlier: Earlier[],
  reread: (texts: Texts) => ReturnType<typeof readError>,
): Carried | null {
  const { signature, signing } = failure;
  const same = earlier.find((row) => {
    if (row.withinTest !== null) return row.withinTest === signing.withinTest;
    if (row.signature !== signing.released) {
      return !signing.isPlaced && row.message !== "" && reread(row).hash === reread(failure).hash;
    }
    // The released signature of a bare assertion also stood for the test's other assertions.
    const isComparable = signing.isPlaced && row.stack && failure.stack;
    return !isComparable || signature === signing.released || reread(row).withinTest === reread(failure).withinTest;
  });
  if (same && same.signature === signature) return { signature, pattern: signature };

  const sightings = signing.isPlaced || earlier.length < 2 ? [] : earlier.filter((row) => row.message !== "");
  const variation = variationOf(
    { text: signing.text, commit },
    sightings.map((row) => ({ ...row, text: reread(row).text })),
  );
  const match = same ?? variation?.like[0];
  return match
    ? { signature: match.signature, pattern: variation ? patternOf(signing.text, variation.places) : signature }
    : null;
}

/** For each failure, the signature to store, and the hash or pattern by which a rerun is known to repeat it. */
export async function carrySignatures(
  db: Db,
  { projectId, commit }: { projectId: string; commit: string | null },
  failures: (Incoming & { title: string })[],
): Promise<Carried[]> {
  const hashes = [...new Set(failures.flatMap(({ signature, signing }) => [signature, signing.released]))];
  const rows = await db.$queryRaw<{ signature: string }[]>`
    SELECT signature FROM "Cause" WHERE "projectId" = ${projectId} AND signature = ANY(${hashes}::text[])`;
  const stored = new Set(rows.map((row) => row.signature));
  const isSettled = ({ signature, signing }: Incoming): boolean =>
    signature === signing.released && stored.has(signature);
  const open = failures.filter((failure) => !isSettled(failure));
  if (open.length === 0) return failures.map(({ signature }) => ({ signature, pattern: signature }));

  const histories = await readEarlier(db, projectId, [...new Set(open.map((failure) => failure.testNumber))]);
  const reread = rereader();
  const known = new Map((await readKnown(db, projectId)).map((row) => [reread(row, row.title).hash, row.signature]));
  const carried: Carried[] = [];
  for (const failure of failures) {
    const { signature, signing, title } = failure;
    const earlier = isSettled(failure) ? undefined : histories.get(failure.testNumber);
    if (earlier?.[0]?.message) await setImmediate();
    const own = earlier && fromOwnHistory(failure, commit, earlier, (texts) => reread(texts, title));
    // A signature that has only lost volatile parts goes on in any test. One that was too coarse does not.
    const goesOn = !own && !signing.isPlaced && !isSettled(failure);
    const marked = goesOn && known.size > 0 ? known.get(reread(failure, title).hash) : undefined;
    const released = goesOn && stored.has(signing.released) ? signing.released : signature;
    carried.push(own ?? { signature: marked ?? released, pattern: signature });
  }
  return carried;
}

import { promisify } from "node:util";
import { deflateRaw, inflateRawSync } from "node:zlib";
import { LRUCache } from "lru-cache";
import type { Outcome } from "@/lib/contracts/results";

const deflate = promisify(deflateRaw);

export type Packed = Uint8Array<ArrayBuffer>;

/** Nearly all values repeat the one before, so they shrink to a fraction of a bit each. */
export async function packIntegers(values: Uint32Array): Promise<Packed> {
  return new Uint8Array(await deflate(values));
}

/** Every page and upload unpacks the same recent reports and days. The key is the packed value, so none goes stale. */
const unpacked = new LRUCache<string, Uint32Array>({
  maxSize: 32 * 2 ** 20,
  sizeCalculation: ({ buffer }, key) => buffer.byteLength + key.length + 1,
  memoMethod(key) {
    // A copy, since the inflated bytes lie in a larger buffer, and at any offset.
    return new Uint32Array(new Uint8Array(inflateRawSync(Buffer.from(key, "latin1"), { chunkSize: 64 * 1024 })).buffer);
  },
});

export function unpackIntegers({ buffer, byteOffset, length }: Uint8Array): Readonly<Uint32Array> {
  return unpacked.memo(Buffer.from(buffer, byteOffset, length).toString("latin1"));
}

/** The results of one report, as columns of equal length. A test that ran twice is in it twice. */
export interface ResultSet {
  tests: ArrayLike<number>;
  outcomes: ArrayLike<Outcome>;
  durationsMs: ArrayLike<number>;
}

export interface PackedResults {
  firstTest: number;
  lastTest: number;
  /** By test number, one integer a result: the distance from the test before, and the outcome in the low two bits. */
  outcomes: Packed;
  /** Two bytes a result, in the same order, uncompressed so that the database can cut one out. */
  durations: Packed;
}

/** An outcome's index here is what is stored. */
export const OUTCOMES = ["passed", "failed", "flaky", "skipped"] as const satisfies Outcome[];
export const DURATION_BYTES = 2;

/** Durations up to here keep their milliseconds; longer ones are kept in seconds. */
const EXACT_MS = 0x8000;

function encodeDuration(ms: number): number {
  return ms < EXACT_MS ? ms : Math.min(EXACT_MS + Math.round(ms / 1000), 0xffff);
}

export function durationAt(durations: Uint8Array, index: number): number {
  const stored = new DataView(durations.buffer, durations.byteOffset).getUint16(index * DURATION_BYTES, true);
  return stored < EXACT_MS ? stored : (stored - EXACT_MS) * 1000;
}

export async function packResults({ tests, outcomes, durationsMs }: ResultSet): Promise<PackedResults> {
  const order = new Uint32Array(tests.length);
  let isRising = true;
  for (let index = 1; index < order.length; index++) {
    order[index] = index;
    isRising &&= (tests[index - 1] ?? 0) <= (tests[index] ?? 0);
  }
  // Tests mostly come in the order in which they were numbered.
  if (!isRising) order.sort((a, b) => (tests[a] ?? 0) - (tests[b] ?? 0) || a - b);
  const steps = new Uint32Array(order.length);
  const durations = new DataView(new ArrayBuffer(order.length * DURATION_BYTES));
  let lastTest = 0;
  for (let to = 0; to < order.length; to++) {
    const from = order[to] ?? 0;
    const test = tests[from] ?? 0;
    steps[to] = (test - lastTest) * 4 + OUTCOMES.indexOf(outcomes[from] ?? "skipped");
    durations.setUint16(to * DURATION_BYTES, encodeDuration(durationsMs[from] ?? 0), true);
    lastTest = test;
  }
  return {
    firstTest: tests[order[0] ?? 0] ?? 0,
    lastTest,
    outcomes: await packIntegers(steps),
    durations: new Uint8Array(durations.buffer),
  };
}

/** Visits results by test number, from `first` to `last`. `code` is an index into OUTCOMES. */
export function eachResult(
  outcomes: Uint8Array,
  visit: (test: number, code: number, index: number) => void,
  { first, last } = { first: 0, last: Infinity },
): void {
  const steps = unpackIntegers(outcomes);
  for (let index = 0, test = 0; index < steps.length; index++) {
    const step = steps[index] ?? 0;
    test += step >>> 2;
    if (test > last) return;
    if (test >= first) visit(test, step & 3, index);
  }
}

export function outcomeOf(code: number): Outcome {
  return OUTCOMES[code] ?? "skipped";
}

/** The results of several packed sets as one. A test's results keep the order of the sets. */
export function unpackResults(...sets: Pick<PackedResults, "outcomes" | "durations">[]): ResultSet {
  const results = { tests: [] as number[], outcomes: [] as Outcome[], durationsMs: [] as number[] };
  for (const { outcomes, durations } of sets) {
    eachResult(outcomes, (test, code, index) => {
      results.tests.push(test);
      results.outcomes.push(outcomeOf(code));
      results.durationsMs.push(durationAt(durations, index));
    });
  }
  return results;
}

export interface TestOutcome {
  test: number;
  outcome: Outcome;
}

export function listOutcomes(outcomes: Uint8Array): TestOutcome[] {
  const results: TestOutcome[] = [];
  eachResult(outcomes, (test, code) => results.push({ test, outcome: outcomeOf(code) }));
  return results;
}

import type { Summary } from "@/lib/contracts/results";
import { eachResult, OUTCOMES, type Packed, packIntegers, unpackIntegers } from "./result-set";

const WIDTH = OUTCOMES.length;

function indexIn(rising: Uint32Array, wanted: number): number {
  let [low, high] = [0, rising.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((rising[middle] ?? 0) < wanted) low = middle + 1;
    else high = middle;
  }
  return rising[low] === wanted ? low : -1;
}

/** Counts outcomes by test number. */
export class Tally {
  private counts = new Int32Array(0);

  /** With `only`, other tests may be left uncounted, which is far quicker where a project has had many. */
  constructor(private readonly only?: readonly number[]) {}

  private makeRoomFor(test: number): void {
    const grown = new Int32Array((test + 1) * 2 * WIDTH);
    grown.set(this.counts);
    this.counts = grown;
  }

  private add(test: number, code: number, amount: number): void {
    const at = test * WIDTH + code;
    if (at >= this.counts.length) this.makeRoomFor(test);
    this.counts[at] = (this.counts[at] ?? 0) + amount;
  }

  private count(test: number, code: number): number {
    return this.counts[test * WIDTH + code] ?? 0;
  }

  /** Adds a report's packed outcomes, or takes them away again with a weight of -1. */
  addReport(outcomes: Uint8Array, weight = 1): this {
    eachResult(outcomes, (test, code) => this.add(test, code, weight));
    return this;
  }

  /** Adds what `pack` made. */
  addPacked(packed: Uint8Array): this {
    const columns = unpackIntegers(packed);
    const size = columns.length / (WIDTH + 1);
    // Most pages add a month of these, so the loops call nothing.
    const tests = columns.slice(0, size);
    for (let row = 1; row < size; row++) tests[row] = (tests[row] ?? 0) + (tests[row - 1] ?? 0);
    if (this.only && this.only.length * 20 < size) {
      for (const test of new Set(this.only)) {
        const row = indexIn(tests, test);
        for (let code = 0; code < WIDTH && row >= 0; code++)
          this.add(test, code, columns[(code + 1) * size + row] ?? 0);
      }
      return this;
    }
    const last = tests.at(-1) ?? 0;
    if (last * WIDTH >= this.counts.length) this.makeRoomFor(last);
    const { counts } = this;
    for (let code = 0; code < WIDTH; code++) {
      const column = columns.subarray((code + 1) * size);
      for (let row = 0; row < size; row++) {
        const amount = column[row] ?? 0;
        const at = (tests[row] ?? 0) * WIDTH + code;
        if (amount !== 0) counts[at] = (counts[at] ?? 0) + amount;
      }
    }
    return this;
  }

  /** The tests that have a result, in rising order. */
  tests(): number[] {
    const tests: number[] = [];
    const { counts } = this;
    for (let at = 0; at < counts.length; at += WIDTH)
      if (counts[at] || counts[at + 1] || counts[at + 2] || counts[at + 3]) tests.push(at / WIDTH);
    return tests;
  }

  summaryOf(test: number): Summary {
    const [passed, failed, flaky, skipped] = [
      this.count(test, 0),
      this.count(test, 1),
      this.count(test, 2),
      this.count(test, 3),
    ];
    return { total: passed + failed + flaky + skipped, passed, failed, flaky, skipped };
  }

  /** One column of distances between test numbers, then one for each outcome, since like values compress best. */
  pack(): Promise<Packed> {
    const tests = this.tests();
    const columns = new Uint32Array(tests.length * (WIDTH + 1));
    const { counts } = this;
    for (let row = 0, last = 0; row < tests.length; row++) {
      const test = tests[row] ?? 0;
      columns[row] = test - last;
      for (let code = 0; code < WIDTH; code++)
        columns[(code + 1) * tests.length + row] = counts[test * WIDTH + code] ?? 0;
      last = test;
    }
    return packIntegers(columns);
  }
}

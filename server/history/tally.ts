import type { Summary } from "@/lib/contracts/results";
import { type Packed, packIntegers, unpackIntegers } from "./packing";
import { eachResult, OUTCOMES } from "./result-set";

const WIDTH = OUTCOMES.length;

/** Counts outcomes by test number. */
export class Tally {
  private counts = new Int32Array(0);

  private add(test: number, code: number, amount: number): void {
    const at = test * WIDTH + code;
    if (at >= this.counts.length) {
      const grown = new Int32Array((test + 1) * 2 * WIDTH);
      grown.set(this.counts);
      this.counts = grown;
    }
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
    for (let row = 0, test = 0; row < size; row++) {
      test += columns[row] ?? 0;
      for (let code = 0; code < WIDTH; code++) this.add(test, code, columns[(code + 1) * size + row] ?? 0);
    }
    return this;
  }

  /** The tests that have a result, in rising order. */
  tests(): number[] {
    const tests: number[] = [];
    for (let at = 0; at < this.counts.length; at++) {
      const test = Math.floor(at / WIDTH);
      if (this.counts[at] !== 0 && tests[tests.length - 1] !== test) tests.push(test);
    }
    return tests;
  }

  summaryOf(test: number): Summary {
    const summary = { total: 0, passed: 0, failed: 0, flaky: 0, skipped: 0 };
    OUTCOMES.forEach((outcome, code) => (summary.total += summary[outcome] = this.count(test, code)));
    return summary;
  }

  /** One column of distances between test numbers, then one for each outcome, since like values compress best. */
  pack(): Promise<Packed> {
    const tests = this.tests();
    const columns = new Uint32Array(tests.length * (WIDTH + 1));
    tests.forEach((test, row) => {
      columns[row] = test - (tests[row - 1] ?? 0);
      for (let code = 0; code < WIDTH; code++) columns[(code + 1) * tests.length + row] = this.count(test, code);
    });
    return packIntegers(columns);
  }
}

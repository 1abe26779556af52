import { describe, expect, test } from "vitest";

describe("tax", () => {
  let tries = 0;
  test("adds the rate", () => {});
  test.skip("is not ready", () => {});
  test.todo("handles exports");
  test.fails("is known to fail", () => expect(1).toBe(2));
  test("settles on retry", { retry: 1 }, () => expect(++tries).toBe(2));
  test("rounds", () => expect({ a: 1, b: [1, 2, 3], c: "long enough to be cut", d: 4 }).toEqual({ a: 2 }));
  test("throws", () => JSON.parse("{").total);
  test("hangs", { timeout: 20 }, () => new Promise(() => {}));
});

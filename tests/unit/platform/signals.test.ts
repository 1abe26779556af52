import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Signals } from "@/server/platform";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test("a reader rests while nothing stirs, and a signal or a request wakes it at once", async () => {
  const [signals, stop] = [new Signals(), new AbortController()];
  let turns = 0;
  const reading = (async () => {
    for await (const _ of signals.ticks("work", 1000, stop.signal, 30_000)) turns++;
  })();
  const turnsIn = async (ms: number, act = () => {}) => {
    const before = turns;
    act();
    await vi.advanceTimersByTimeAsync(ms);
    return turns - before;
  };

  expect(await turnsIn(9500)).toBe(10);
  await turnsIn(30_000);
  expect(await turnsIn(60_000)).toBe(2);
  expect(await turnsIn(5000, () => signals.send("work"))).toBe(1);
  expect(await turnsIn(4500, () => signals.stir())).toBe(5);
  stop.abort();
  await reading;
});

import { EventEmitter } from "node:events";

const STIRRED = Symbol("stirred");
const QUIET_AFTER_MS = 30_000;

/** Wakes readers of this process at once. They also look by themselves, which is how other processes' changes reach them. */
export class Signals {
  private readonly emitter = new EventEmitter().setMaxListeners(0);
  private stirredAt = performance.now();

  send(topic: string): void {
    this.emitter.emit(topic);
  }

  /** Tells of a request that may have changed something. Readers that rest go back to their usual pace. */
  stir(): void {
    this.stirredAt = performance.now();
    this.emitter.emit(STIRRED);
  }

  /**
   * Yields now, then after each signal or `everyMs`, until aborted. A signal sent while the reader is busy is kept.
   * While nothing stirs, it rests for `restMs` instead.
   */
  async *ticks(topic: string, everyMs: number, abort: AbortSignal, restMs = 0): AsyncGenerator<void> {
    let wake = (): void => {};
    const listener = (): void => wake();
    this.emitter.on(topic, listener);
    abort.addEventListener("abort", listener);
    let timer: NodeJS.Timeout | undefined;
    try {
      while (!abort.aborted) {
        const woken = new Promise<void>((resolve) => (wake = resolve));
        yield;
        const rests = restMs > everyMs && performance.now() - this.stirredAt > QUIET_AFTER_MS;
        if (rests) this.emitter.on(STIRRED, listener);
        timer = setTimeout(wake, rests ? restMs : everyMs);
        await woken;
        this.emitter.off(STIRRED, listener);
        clearTimeout(timer);
      }
    } finally {
      clearTimeout(timer);
      this.emitter.off(topic, listener);
      abort.removeEventListener("abort", listener);
    }
  }
}

import { EventEmitter } from "node:events";

/** Wakes readers of this process at once. They also look by themselves, which is how other processes' changes reach them. */
export class Signals {
  private readonly emitter = new EventEmitter().setMaxListeners(0);

  send(topic: string): void {
    this.emitter.emit(topic);
  }

  /** Yields now, then after each signal or `everyMs`, until aborted. A signal sent while the reader is busy is kept. */
  async *ticks(topic: string, everyMs: number, abort: AbortSignal): AsyncGenerator<void> {
    let wake = (): void => {};
    const listener = (): void => wake();
    this.emitter.on(topic, listener);
    abort.addEventListener("abort", listener);
    let timer: NodeJS.Timeout | undefined;
    try {
      while (!abort.aborted) {
        const woken = new Promise<void>((resolve) => (wake = resolve));
        yield;
        timer = setTimeout(wake, everyMs);
        await woken;
        clearTimeout(timer);
      }
    } finally {
      clearTimeout(timer);
      this.emitter.off(topic, listener);
      abort.removeEventListener("abort", listener);
    }
  }
}

import { Duplex } from "node:stream";
import type { Worker } from "node:worker_threads";

/**
 * The socket that `pg` talks to the embedded database through. Unlike a unix socket it has no address,
 * so no other process can connect and the data directory's path may be of any length.
 */
export class WorkerSocket extends Duplex {
  private readonly receive = (data: Uint8Array): void => {
    this.push(Buffer.from(data.buffer, data.byteOffset, data.byteLength));
  };

  constructor(private readonly worker: Worker) {
    super();
    worker.on("message", this.receive);
  }

  connect(): void {
    process.nextTick(() => this.emit("connect"));
  }

  setNoDelay(): void {}

  override _read(): void {}

  /** `pg` writes one whole protocol message at a time, and corks those of one query. */
  override _writev(chunks: { chunk: Buffer }[], done: () => void): void {
    this.worker.postMessage(chunks.map(({ chunk }) => new Uint8Array(chunk)));
    done();
  }

  override _final(done: () => void): void {
    this.push(null);
    done();
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.worker.off("message", this.receive);
    done(error);
  }

  ref(): void {}

  unref(): void {}
}

import { deserialize } from "node:v8";
import pLimit from "p-limit";
import { Piscina } from "piscina";
import { outcome } from "@/lib/contracts/results";
import { AppError } from "@/lib/errors";
import { packageFile } from "@/system";
import type { Digest, DigestTask, PackedDigest } from "./digest";
import type { DigestedFailure, SignTask } from "./digest-failures";
import type { DigestAnswer } from "./digest.worker";

/** In a container the thread must run out first, with a refusal, or the whole server would be killed. */
const MEMORY_MB = Math.min(1536, Math.floor((process.constrainedMemory() || Infinity) / 2 ** 20 / 2));

const pools = new Map<boolean, Piscina>();

/** A thread that has read this many tests holds hundreds of megabytes, which only its end gives back. */
const HEAVY_TESTS = 150_000;

/** Small reports have a thread that stays warm. Large ones are read one at a time, by a thread that ends when idle. */
function poolFor(isLarge: boolean): Piscina {
  const pool =
    pools.get(isLarge) ??
    new Piscina({
      filename: packageFile("dist", "workers", "digest.mjs"),
      minThreads: isLarge ? 0 : 1,
      maxThreads: 1,
      idleTimeout: 30_000,
      atomics: "disabled",
      execArgv: [],
      resourceLimits: { maxOldGenerationSizeMb: MEMORY_MB, maxYoungGenerationSizeMb: 96 },
    });
  pools.set(isLarge, pool);
  return pool;
}

/** So that the first upload does not wait for its thread to load. */
export const startReader = (): void => void poolFor(false);

const oneAtATime = pLimit(1);

/** A task that waited in the pool of large reports would be stranded if its thread ran out of memory or was ended. */
const inOrder = <Answer>(isLarge: boolean, work: () => Promise<Answer>): Promise<Answer> =>
  isLarge ? oneAtATime(work) : work();

function run<Answer>(isLarge: boolean, task: DigestTask | SignTask): Promise<Answer> {
  const options = "batch" in task ? { name: "sign", transferList: [task.batch.buffer as ArrayBuffer] } : {};
  return poolFor(isLarge)
    .run(task, options)
    .catch((error: unknown) => {
      if ((error as NodeJS.ErrnoException).code !== "ERR_WORKER_OUT_OF_MEMORY") throw error;
      const message = `The report cannot be read within ${MEMORY_MB} MB of memory. Upload it in shards.`;
      throw new AppError("too_large", message, "report_too_large");
    }) as Promise<Answer>;
}

/** The thread is one batch ahead, from now on. */
function signed(batches: Uint8Array[], maskPatterns: string[], isLarge: boolean): Digest["failures"] {
  function signNext(): Promise<Uint8Array> | undefined {
    const batch = batches.shift();
    const signing = batch && inOrder(isLarge, () => run<Uint8Array>(isLarge, { batch, maskPatterns }));
    // Nobody asks for it if the upload ends first.
    signing?.catch(() => undefined);
    return signing;
  }
  let next = signNext();
  return (async function* () {
    while (next) {
      const bytes = await next;
      next = signNext();
      yield deserialize(bytes) as DigestedFailure[];
    }
  })();
}

async function read(task: DigestTask, isLarge: boolean): Promise<PackedDigest> {
  const pool = poolFor(isLarge);
  const answer = await run<DigestAnswer>(isLarge, task);
  if ("refusal" in answer) throw new AppError(answer.refusal.kind, answer.refusal.message, answer.refusal.code);
  if (answer.digest.summary.total > HEAVY_TESTS && pools.get(isLarge) === pool) {
    pools.delete(isLarge);
    await pool.close();
  }
  return answer.digest;
}

export async function digestInWorker(task: DigestTask, isLarge: boolean): Promise<Digest> {
  const { outcomeCodes, failureBatches, ...rest } = await inOrder(isLarge, () => read(task, isLarge));
  const failures = signed(failureBatches, task.maskPatterns, isLarge);
  const { options } = outcome;
  return { ...rest, failures, outcomes: [...outcomeCodes].map((code) => options[code] ?? "skipped") };
}

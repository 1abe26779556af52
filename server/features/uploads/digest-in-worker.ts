import { Piscina } from "piscina";
import { outcome } from "@/lib/contracts/results";
import { AppError } from "@/lib/errors";
import { packageFile } from "@/system";
import type { Digest, DigestTask } from "./digest";
import type { DigestAnswer } from "./digest.worker";

/** In a container the thread must run out first, with a refusal, or the whole server would be killed. */
const MEMORY_MB = Math.min(1536, Math.floor((process.constrainedMemory() || Infinity) / 2 ** 20 / 2));

const pools = new Map<boolean, Piscina<DigestTask, DigestAnswer>>();

/** A thread that has read this many tests holds hundreds of megabytes, which only its end gives back. */
const HEAVY_TESTS = 150_000;

/** Small reports have a thread that stays warm. Large ones are read one at a time, by a thread that ends when idle. */
function poolFor(isLarge: boolean): Piscina<DigestTask, DigestAnswer> {
  const pool =
    pools.get(isLarge) ??
    new Piscina<DigestTask, DigestAnswer>({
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

export async function digestInWorker(task: DigestTask, isLarge: boolean): Promise<Digest> {
  const pool = poolFor(isLarge);
  const answer = await pool.run(task).catch((error: unknown) => {
    if ((error as NodeJS.ErrnoException).code !== "ERR_WORKER_OUT_OF_MEMORY") throw error;
    throw new AppError(
      "too_large",
      `The report cannot be read within ${MEMORY_MB} MB of memory. Upload it in shards.`,
      "report_too_large",
    );
  });
  if ("refusal" in answer) throw new AppError(answer.refusal.kind, answer.refusal.message, answer.refusal.code);
  if (answer.digest.summary.total > HEAVY_TESTS && pools.get(isLarge) === pool) {
    pools.delete(isLarge);
    await pool.close();
  }
  const { outcomeCodes, ...rest } = answer.digest;
  const { options } = outcome;
  return { ...rest, outcomes: [...outcomeCodes].map((code) => options[code] ?? "skipped") };
}

import type { Deps } from "../deps";
import { freeBytes, WRITE_FLOOR_BYTES } from "../disk";
import { type Background, sweepTopic } from "./background";
import { jobTopic } from "./queue";

/** A new job is signalled, so this is for retries and for the jobs of a server that has died. */
const JOB_POLL_MS = 5000;
/** On a server that nobody is using, what falls due by the clock alone may wait this long. */
const REST_MS = 30_000;

async function repeat(deps: Deps, topic: string, everyMs: number, work: () => Promise<unknown>): Promise<void> {
  for await (const _ of deps.signals.ticks(topic, everyMs, deps.stopping, REST_MS)) {
    if (!deps.env.DATABASE_URL && freeBytes(deps.env.REGREEN_DATA_DIR) < WRITE_FLOOR_BYTES) continue;
    await work().catch((error: unknown) => deps.log.error({ err: error, task: topic }, "background task failed"));
  }
}

/** Resolves when the service is stopping and all work under way has ended. */
export async function runBackground(deps: Deps, { jobs, sweeps }: Background): Promise<void> {
  await Promise.all([
    ...jobs.map((job) => repeat(deps, jobTopic(job.name), JOB_POLL_MS, () => deps.jobs.runDue(deps, job))),
    ...sweeps.map((sweep) => repeat(deps, sweepTopic(sweep.name), sweep.everySeconds * 1000, () => sweep.run(deps))),
  ]);
}

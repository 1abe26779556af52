import type { Deps } from "../deps";
import type { JobDefinition } from "./definitions";

export interface JobHandler {
  name: string;
  run(deps: Deps, payload: unknown): Promise<void>;
}

/** Finds what is due in the tables, by the service's clock. It also picks up what a lost job left undone. */
export interface Sweep {
  name: string;
  everySeconds: number;
  run(deps: Deps): Promise<void>;
}

/** The signal that runs a sweep in this process before its turn. */
export const sweepTopic = (name: string): string => `sweep:${name}`;

/** What a layer does with nobody asking. Every server process runs all of it. */
export interface Background {
  jobs: JobHandler[];
  sweeps: Sweep[];
}

export function handle<Payload>(
  job: JobDefinition<Payload>,
  run: (deps: Deps, payload: Payload) => Promise<void>,
): JobHandler {
  return { name: job.name, run: (deps, payload) => run(deps, job.payload.parse(payload)) };
}

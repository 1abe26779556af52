// What the runner and its hooks inside a test's processes say to each other.

export const PLAN_VARIABLE = "REGREEN_DISTURBANCE";

/** All that is done to one run. It may hold only what a real machine could do. */
export interface Disturbance {
  seed: number;
  /** The file's tests run in a seeded order. With `only`, the others are left out. */
  shuffle?: { only?: (readonly string[])[] };
  /** Other files run too, named from the working directory: one by one, or as parallel as the project allows. */
  others?: { files: string[]; atOnce: boolean };
  /** The first calls of each process are slow, which keeps a port or a file in use for longer. */
  jitter?: boolean;
  /** Milliseconds, by the key under which a call or a page's request was noted. */
  delays?: Record<string, number>;
  requests?: Record<string, number>;
  /** How many times slower a page's scripts run. */
  throttle?: number;
  /** The local time at which the run starts. */
  moment?: string;
  /** The local time `at` passes just after the project's reading number `after`, expected `leadMs` after its first. */
  tick?: { at: string; after: number; leadMs: number };
  zone?: string;
  locale?: string;
  /** One random draw is extreme, or begins like the one before it at the same place. */
  draw?: { site: string; way: "high" | "low" | "repeat" };
  /** Python's hash seed is the run's. */
  hash?: boolean;
}

export interface Plan extends Disturbance {
  root: string;
  /** A file to which each `Note` is added as a line. */
  notes?: string;
  /** Other runs go on beside this one. Nothing is disturbed, but what could reach them is noted and refused. */
  sideBySide?: boolean;
  /** Set by the first process, so that its children share one clock. */
  offsetMs?: number;
}

/** Something that the project's code did, and a recipe could disturb. A reading's key is its time since the first. */
export interface Note {
  kind: "call" | "request" | "reading" | "draw" | "set" | "shared";
  key: string;
}

/** How the error starts that a run with others beside it gets for a call that could reach them. */
export const REFUSED = "Regreen refused a call that runs side by side could share";

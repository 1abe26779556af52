/** Everything else is readable and not writable. A writable folder may lie inside a hidden one. */
export interface Confinement {
  hidden: readonly string[];
  writable: readonly string[];
}

export interface ProjectRun {
  /** Text runs in the shell; a list is a program and its arguments. */
  command: string | readonly [string, ...string[]];
  cwd: string;
  /** The whole environment. Default: `childEnv()`. */
  env?: Record<string, string>;
  timeoutMs: number;
  /** What the code may reach, under an executor that confines. Default: it reads everything and writes nothing. */
  confinement?: Confinement;
  signal?: AbortSignal;
}

export interface ProjectRunResult {
  /** Null if it was ended by a signal or never started. */
  exitCode: number | null;
  timedOut: boolean;
  /** The last 16 KB of stdout and stderr. Not masked. */
  output: string;
  durationMs: number;
}

/** The one way to start a project's own code. The program's wiring chooses which executor does it. */
export interface Executor {
  /** Leaves none of the command's processes behind. Rejects only on abort, or on a fault of the machine. */
  run(run: ProjectRun): Promise<ProjectRunResult>;
}

export function argvOf(command: ProjectRun["command"]): readonly [string, ...string[]] {
  return typeof command === "string" ? ["sh", "-c", command] : command;
}

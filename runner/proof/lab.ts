import { delimiter, dirname, join } from "node:path";
import { DEFAULT_PROJECT_SETTINGS } from "@/lib/contracts/project-settings";
import type { ProofProgress, ProofTiming } from "@/lib/contracts/proof";
import { createMasker } from "@/readers/masking";
import { childEnv, packageFile } from "@/system";
import type { ProjectRun, ProjectRunResult } from "../executors";
import type { Tree } from "../git/tree";
import { presetOf } from "../presets";
import type { ProjectOptions, ProofOptions } from "./types";

const masker = createMasker({});

/** The proof cannot go on, and nothing follows from that about the patch. The message says why. */
export class Inconclusive extends Error {
  override readonly name = "Inconclusive";
}

/** The whole proof's time is spent. */
export class OutOfTime extends Inconclusive {}

/** One step's own time is spent. The proof goes on without the rest of that step. */
export class StepOutOfTime extends Error {
  override readonly name = "StepOutOfTime";
}

/** The project could not be run, which a step may be able to do without. */
export const couldNotRun = (error: unknown): error is Inconclusive =>
  error instanceof Inconclusive && !(error instanceof OutOfTime);

export const short = (commit: string): string => commit.slice(0, 7);

/** The end of a command's output, masked, to follow a sentence. */
export function quoteOutput(output: string): string {
  const tail = masker.text(output).trim().split("\n").slice(-15).join("\n").slice(-1500);
  return tail ? `\n${tail}` : "";
}

export const DEFAULT_CAPS = {
  runs: DEFAULT_PROJECT_SETTINGS.proofMaxRuns,
  minutes: DEFAULT_PROJECT_SETTINGS.proofMaxMinutes,
  suiteMinutes: DEFAULT_PROJECT_SETTINGS.suiteMaxMinutes,
};

export interface Checkout {
  /** As in "on the base". */
  side: string;
  /** Holds the checkout and its runs' output: all that confined code may write to. */
  home: string;
  root: string;
  /** Where commands run. */
  folder: string;
  tree: Tree;
  /** Takes out what earlier runs left, and says whether there was any. */
  tidy(): boolean;
}

interface Clock {
  started: number;
  deadline: number;
  setupMs: number;
  testsMs: number;
  /** How many commands are running, and up to when their time has been counted. */
  running: number;
  counted: number;
}

/** What one stage of a proof works with. */
export interface Lab {
  options: ProofOptions;
  base: string;
  scratch: string;
  workingDirectory: string;
  caps: typeof DEFAULT_CAPS;
  clock: Clock;
  /** When the step in hand must end, if it has a cap of its own. */
  stepDeadline?: number;
  /** Nobody reads the traces of the step in hand. */
  isUntraced?: boolean;
  progress(event: ProofProgress): void;
}

/** What a step did, and what it left out, in sentences. */
export interface Account {
  checked: string[];
  notChecked: string[];
}

export const withinMs = (lab: Lab, ms: number): Lab => ({ ...lab, stepDeadline: performance.now() + ms });

/** For a step that the proof can do without: it may take this share of the time that is left. */
export const withinShare = (lab: Lab, share: number): Lab =>
  withinMs(lab, (lab.clock.deadline - performance.now()) * share);

export function startClock(allowedMs: number): Clock {
  const started = performance.now();
  return { started, deadline: started + allowedMs, setupMs: 0, testsMs: 0, running: 0, counted: started };
}

/** Time in which several commands run counts once. */
async function onClock<T>(clock: Clock, account: "setupMs" | "testsMs", run: () => Promise<T>): Promise<T> {
  if (clock.running++ === 0) clock.counted = performance.now();
  try {
    return await run();
  } finally {
    const now = performance.now();
    clock[account] += now - clock.counted;
    clock.counted = now;
    clock.running--;
  }
}

export function timingOf({ started, setupMs, testsMs }: Clock): ProofTiming {
  const ownMs = Math.max(0, performance.now() - started - setupMs - testsMs);
  return { setupMs: Math.round(setupMs), testsMs: Math.round(testsMs), ownMs: Math.round(ownMs) };
}

function binFolders(folder: string): string[] {
  const above = dirname(folder) === folder ? [] : binFolders(dirname(folder));
  return [join(folder, "node_modules", ".bin"), join(folder, ".venv", "bin"), ...above];
}

export const WITH_SERVICES = [process.execPath, packageFile("dist", "hooks", "with-services.cjs")] as const;

/** What the suite and its framework add to the environment. */
export function suiteEnv({ framework, variables, services = [], env }: ProjectOptions): Record<string, string> {
  const { preload } = presetOf(framework);
  const nodeOptions = variables?.NODE_OPTIONS ?? env?.NODE_OPTIONS ?? "";
  return {
    ...variables,
    ...(preload && {
      NODE_OPTIONS: `${nodeOptions} --require ${JSON.stringify(packageFile("dist", "hooks", preload))}`,
    }),
    ...(services.length > 0 && { REGREEN_SERVICES: JSON.stringify(services) }),
  };
}

/** As in an npm script on CI, where frameworks write no snapshots and reuse no running server. */
export function projectEnv(options: ProjectOptions, folder: string): Record<string, string> {
  const env = { ...(options.env ?? childEnv()), ...suiteEnv(options) };
  return { CI: "true", ...env, PWD: folder, PATH: [...binFolders(folder), env.PATH ?? ""].join(delimiter) };
}

/** Runs a command of the project's, which may write to `writable` besides what the options allow. */
export function runProjectCode(
  options: ProjectOptions,
  { env, writable, ...run }: Pick<ProjectRun, "command" | "cwd" | "env" | "timeoutMs"> & { writable: string },
): Promise<ProjectRunResult> {
  const { executor, confinement, signal } = options;
  return executor.run({
    ...run,
    signal,
    env: { ...projectEnv(options, run.cwd), ...env },
    confinement: { hidden: confinement?.hidden ?? [], writable: [...(confinement?.writable ?? []), writable] },
  });
}

export async function runInCheckout(
  lab: Lab,
  checkout: Checkout,
  account: "setupMs" | "testsMs",
  command: ProjectRun["command"],
  env: Record<string, string> = {},
): Promise<ProjectRunResult> {
  const deadline = Math.min(lab.clock.deadline, lab.stepDeadline ?? Infinity);
  const outOfTime =
    deadline < lab.clock.deadline
      ? new StepOutOfTime()
      : new OutOfTime(`The proof reached its cap of ${lab.caps.minutes} minutes.`);
  const timeoutMs = deadline - performance.now();
  if (timeoutMs <= 0) throw outOfTime;
  const run = { command, cwd: checkout.folder, env, timeoutMs, writable: checkout.home };
  const result = await onClock(lab.clock, account, () => runProjectCode(lab.options, run));
  if (result.timedOut) throw outOfTime;
  return result;
}

/** A few names in a sentence. */
export function listed(names: readonly string[], most = 3): string {
  const rest = names.length > most ? [`${names.length - most} more`] : [];
  return new Intl.ListFormat("en-GB").format([...names.slice(0, most), ...rest]);
}

import { existsSync, realpathSync } from "node:fs";
import { mkdir, realpath } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import type { RunnerInfo, Work } from "@/lib/contracts/runner";
import { messageOf } from "@/lib/errors";
import { checkProject } from "./check-project";
import type { RunnerConfig } from "./config";
import { describeRunner } from "./describe-runner";
import { warmGuard } from "./guard";
import { type CallServer, connect, isRefusal, statusOf } from "./link/connect";
import { type HeldLease, holdLease } from "./link/hold-lease";
import { log } from "./problem";
import { runRepair } from "./repair/run-repair";
import { openSession } from "./repair/session";
import { hostTerminals } from "./terminal/host-terminals";
import { openSite, removeOldSites } from "./workspace";

export interface RunnerOptions {
  /** Ends the runner. Work in progress is given back to the server. */
  signal: AbortSignal;
  /** Take at most one piece of work, then end. */
  once?: boolean;
  /** Take only these projects' work. */
  projects?: string[];
}

/** Does the work, and gives the call that reports it. */
async function perform(config: RunnerConfig, runner: RunnerInfo, work: Work, held: HeldLease): Promise<() => unknown> {
  const site = await openSite(config, runner.capabilities.sandbox, work, held);
  const { lease } = work;
  if (work.kind === "check") {
    const steps = await checkProject(site);
    return () => held.call("finishCheck", { lease, steps });
  }
  log(`Repairing ${work.attemptUrl}`);
  const result = await runRepair(openSession(site, work, held)).finally(() => site.installs.clear());
  log(`The attempt ended: ${result.status}.`);
  return () => held.call("finish", { lease, result });
}

async function serve(config: RunnerConfig, runner: RunnerInfo, work: Work, held: HeldLease): Promise<void> {
  try {
    const report = await perform(config, runner, work, held);
    await held.flush();
    held.close();
    await report();
  } catch (error) {
    await held.flush();
    held.close();
    if (held.stopReason() === "shutdown") {
      const release = held.call("release", { lease: work.lease, reason: "The runner was stopped." });
      await release.catch((refusal: unknown) => log(`Could not give ${work.lease.id} back: ${messageOf(refusal)}`));
    } else if (held.stopReason() !== "lost") {
      // Given back, it could fail the same way for ever. The server counts lapsed leases and gives up.
      log(`Leaving ${work.lease.id} to lapse: ${messageOf(error)}`);
    }
  }
}

async function claim(call: CallServer, runner: RunnerInfo, options: RunnerOptions): Promise<Work | null> {
  const { signal, once, projects } = options;
  try {
    return await call("claim", { runner, projects, wait: true }, signal);
  } catch (error) {
    if (signal.aborted) return null;
    const status = statusOf(error);
    if (status === 401 || status === 403) {
      throw new Error("The server refused REGREEN_RUNNER_TOKEN. An admin creates a runner token under Tokens.", {
        cause: error,
      });
    }
    if (once || isRefusal(status)) throw error;
    log(messageOf(error));
    await sleep(5000, undefined, { signal }).catch(() => undefined);
    return null;
  }
}

async function takeWork(
  config: RunnerConfig,
  runner: RunnerInfo,
  call: CallServer,
  options: RunnerOptions,
): Promise<void> {
  while (!options.signal.aborted) {
    await removeOldSites(config.workDir, new Date());
    const work = await claim(call, runner, options);
    if (work) await serve(config, runner, work, holdLease(call, work.lease, options.signal));
    else if (options.once) log("No work is waiting.");
    if (options.once) return;
  }
}

/** Takes work from the server, one piece at a time, and hosts terminals beside it, until `signal` fires. */
export async function runRunner(given: RunnerConfig, options: RunnerOptions): Promise<void> {
  await mkdir(given.workDir, { recursive: true, mode: 0o700 });
  // The sandbox and Claude Code's permissions compare real paths.
  const privateDirs = given.privateDirs.filter((path) => existsSync(path)).map((path) => realpathSync(path));
  const config = { ...given, privateDirs, workDir: await realpath(given.workDir) };
  const runner = await describeRunner(config);
  const call = connect(config, options.signal);
  warmGuard();

  const done = new AbortController();
  const signal = AbortSignal.any([options.signal, done.signal]);
  const { tmux, modelKey } = runner.capabilities;
  const hosting =
    tmux && modelKey && !options.once
      ? hostTerminals({ config, runner, call, projects: options.projects, signal }).catch((error: unknown) =>
          log(`This runner cannot host terminals: ${messageOf(error)}`),
        )
      : null;
  try {
    await takeWork(config, runner, call, options);
  } finally {
    done.abort();
    await hosting;
  }
}

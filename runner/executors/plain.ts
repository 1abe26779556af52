import { randomBytes } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import { execa } from "execa";
import { childEnv } from "@/system";
import { argvOf, type Executor, type ProjectRun, type ProjectRunResult } from "./executor";

function kill(pid: number): void {
  try {
    process.kill(pid, "SIGKILL");
  } catch {
    // It has ended already.
  }
}

function environmentOf(pid: string): string {
  try {
    return readFileSync(`/proc/${pid}/environ`, "latin1");
  } catch {
    return "";
  }
}

async function processesWith(marker: string): Promise<number[]> {
  if (process.platform === "linux") {
    return readdirSync("/proc")
      .filter((name) => /^\d+$/.test(name) && environmentOf(name).includes(marker))
      .map(Number);
  }
  const { stdout } = await execa("ps", ["-axEww", "-o", "pid=,command="], { reject: false });
  return stdout
    .split("\n")
    .filter((line) => line.includes(marker))
    .map((line) => Number.parseInt(line));
}

/**
 * Ends a process group, and the descendants that left it (Playwright starts browsers and web servers so).
 * Those are known by a variable, unique to one run, that they inherited.
 */
export async function endTree(pid: number | null, marker: string): Promise<void> {
  if (process.platform === "win32") {
    await execa("taskkill", ["/pid", String(pid), "/t", "/f"], { reject: false });
    return;
  }
  if (pid !== null) kill(-pid);
  // A process may fork between being listed and being killed.
  for (let sweep = 0; sweep < 20; sweep++) {
    const left = await processesWith(marker);
    if (left.length === 0) return;
    left.forEach(kill);
  }
}

const TAIL = 16_384;

async function runPlainly(run: ProjectRun): Promise<ProjectRunResult> {
  run.signal?.throwIfAborted();
  const started = performance.now();
  const marker = `REGREEN_RUN_${randomBytes(12).toString("hex")}`;
  const argv = argvOf(run.command);
  const child = execa(argv[0], argv.slice(1), {
    cwd: run.cwd,
    env: { ...(run.env ?? childEnv()), [marker]: "1" },
    extendEnv: false,
    detached: process.platform !== "win32",
    stdin: "ignore",
    buffer: false,
    reject: false,
  });

  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding("utf8").on("data", (text: string) => (output = (output + text).slice(-TAIL)));
  }
  const deadline = AbortSignal.timeout(Math.max(1, Math.ceil(run.timeoutMs)));
  // Not the promise alone: it waits for the pipes, which a leftover server holds open.
  const timedOut = await new Promise<boolean>((resolve) => {
    const stop = (): void => {
      run.signal?.removeEventListener("abort", stop);
      deadline.removeEventListener("abort", stop);
      resolve(deadline.aborted);
    };
    child.once("exit", stop);
    void child.then(stop);
    deadline.addEventListener("abort", stop);
    run.signal?.addEventListener("abort", stop);
    if (run.signal?.aborted) stop();
  });
  if (child.pid !== undefined) await endTree(child.pid, marker);
  const ended = await Promise.race([child, delay(2000, undefined, { ref: false })]);
  child.stdout.destroy();
  child.stderr.destroy();
  run.signal?.throwIfAborted();

  if (ended?.code) output += `${argv[0]} could not be started in ${run.cwd} (${ended.code}).`;
  return {
    exitCode: timedOut || ended?.code ? null : child.exitCode,
    timedOut,
    output: stripVTControlCharacters(output),
    durationMs: performance.now() - started,
  };
}

/** Project code can reach all that this process can. */
export const plainExecutor: Executor = { run: runPlainly };

const COPY_MS = 10 * 60_000;

/** Copies a folder with its links and times, and says whether that worked. It runs no project code. */
export async function copyInto(folder: string, parent: string): Promise<boolean> {
  const options = { env: childEnv(), extendEnv: false, timeout: COPY_MS, reject: false };
  return !(await execa("cp", ["-RPp", folder, parent], options)).failed;
}

import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { execa } from "execa";
import { childEnv } from "@/system";
import { argvOf, type Executor, type ProjectRun, type ProjectRunResult } from "./executor";
import { plainExecutor } from "./plain";

// A PID namespace of its own hides other processes' environments, and ends every process in it at once.
const ISOLATION = [
  ...["--unshare-user", "--unshare-pid", "--unshare-ipc", "--cap-drop", "ALL", "--die-with-parent", "--new-session"],
  ...["--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"],
];
// Writes to /tmp succeed and are thrown away. It needs bubblewrap 0.11.
const THROWAWAY_TMP = ["--overlay-src", "/tmp", "--tmp-overlay", "/tmp"];
const PRIVATE_TMP = "/dev/shm";

/** A read-only mount does not stop a connection to a socket, and these sockets run commands outside. */
export const SOCKETS = [
  ...["/run/docker.sock", "/run/containerd", "/run/podman", "/run/dbus", "/run/user", "/run/systemd/private"],
  `/tmp/tmux-${process.getuid?.()}`,
];

export type SandboxStatus = { available: true } | { available: false; reason: string };

type Probe = { args: string[] } | { reason: string };
let probed: Promise<Probe> | undefined;

/** An overlay would hide what is mounted below it, where the kernel allows one at all. */
const hasMountInTmp = (): boolean => /^(?:\S+ ){4}\/tmp\//m.test(readFileSync("/proc/self/mountinfo", "utf8"));

async function probe(): Promise<Probe> {
  if (process.platform !== "linux") return { reason: "The sandbox uses bubblewrap, which runs on Linux only." };
  let complaint = "";
  for (const args of [[...ISOLATION, ...THROWAWAY_TMP], ISOLATION]) {
    const tried = await execa("bwrap", [...args, "true"], { reject: false, env: childEnv(), extendEnv: false });
    if (!tried.failed) return { args };
    if (tried.code === "ENOENT") return { reason: "bubblewrap (bwrap) is not installed." };
    complaint = tried.stderr;
  }
  return { reason: `bubblewrap cannot start here: ${complaint}` };
}

export async function sandboxStatus(): Promise<SandboxStatus> {
  const found = await (probed ??= probe());
  return "args" in found ? { available: true } : { available: false, reason: found.reason };
}

const existing = (paths: readonly string[]): string[] => paths.filter(existsSync).map((path) => realpathSync(path));

/** The same run inside the sandbox. */
function confine(run: ProjectRun, probedArgs: string[]): ProjectRun {
  const args = hasMountInTmp() ? ISOLATION : probedArgs;
  const { env = childEnv(), confinement = { hidden: [], writable: [] } } = run;
  const writable = existing(confinement.writable);
  const mounts = [
    ...writable.map((path) => ({ path, args: ["--bind", path, path] })),
    ...existing([...confinement.hidden, ...SOCKETS]).map((path) => ({
      path,
      args: statSync(path).isDirectory() ? ["--tmpfs", path] : ["--ro-bind", "/dev/null", path],
    })),
  ].sort((a, b) => a.path.length - b.path.length);

  const [home] = existing([env.HOME ?? ""]);
  const homeIsWritable = writable.some((path) => `${home}/`.startsWith(`${path}/`));
  // Package managers and Chromium stop when they cannot write their own folders.
  const homeFolders = ["npm_config_cache", "YARN_CACHE_FOLDER", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "COREPACK_HOME"];
  const standIns = homeIsWritable
    ? {}
    : Object.fromEntries(homeFolders.map((name) => [name, `${PRIVATE_TMP}/${name}`]));
  return {
    ...run,
    command: ["bwrap", ...args, ...mounts.flatMap((mount) => mount.args), "--", ...argvOf(run.command)],
    env: { ...standIns, ...env, REGREEN_CONFINED: "1", TMPDIR: args === ISOLATION ? PRIVATE_TMP : "/tmp" },
  };
}

const RETRY_SECONDS = [5, 15, 60, 120, 240];

async function runConfined(run: ProjectRun): Promise<ProjectRunResult> {
  let found = await (probed ??= probe());
  if (!("args" in found)) return plainExecutor.run(run);
  const result = await plainExecutor.run(confine(run, found.args));
  if (result.exitCode !== 1 || !result.output.startsWith("bwrap: ")) return result;

  // The machine has changed since the probe, unless project code wrote those words. Nothing runs outside meanwhile.
  const before = found.args.join();
  found = await probe();
  if ("args" in found && found.args.join() === before) return result;
  for (const seconds of RETRY_SECONDS) {
    if ("args" in found) break;
    await delay(seconds * 1000, undefined, { signal: run.signal });
    found = await probe();
  }
  if (!("args" in found)) throw new Error(`Its sandbox has stopped working. ${found.reason}`);
  probed = Promise.resolve(found);
  return plainExecutor.run(confine(run, found.args));
}

/** Confines with bubblewrap. Where `sandboxStatus` finds none it runs plainly, and the runner says so. */
export const confinedExecutor: Executor = { run: runConfined };

import { createInterface } from "node:readline";
import { setTimeout as delay } from "node:timers/promises";
import { execa } from "execa";
import { childEnv, packageFile } from "@/system";
import { ADMIN_TOKEN, apiClient } from "./api-client";

type Variables = Record<string, string | undefined>;

/** The built command line, or an installed `regreen` at `program`. It never rejects: read `exitCode`. */
export function regreen(
  args: string[],
  env: Variables,
  program = packageFile("dist", "cli.mjs"),
  within: string[] = [],
) {
  // execa would follow a SIGTERM with SIGKILL after 5 s, which is less than a shutdown may take.
  const options = { env: childEnv(env), extendEnv: false, reject: false, forceKillAfterDelay: false } as const;
  const [command, ...rest] = [...within, process.execPath, program, ...args];
  return execa(command, rest, options);
}

/** `regreen start` as a process of its own, once it is ready. Without pages and runners unless told. */
export async function startProcess(
  env: Variables,
  { args = ["--api-only"], program = undefined as string | undefined, within = [] as string[] } = {},
) {
  const defaults = { PORT: "0", REGREEN_RUNNERS: "0", REGREEN_ADMIN_TOKEN: ADMIN_TOKEN };
  const settings = { ...defaults, ...env };
  const child = regreen(["start", ...args], settings, program, within);
  let output = "";
  const url = await new Promise<string>((resolve, reject) => {
    createInterface(child.stdout).on("line", (line) => {
      output += `${line}\n`;
      const address = /ready at (\S+)/.exec(line)?.[1];
      if (address) resolve(address);
    });
    void child.then(({ stderr }) => reject(new Error(stderr)));
  });
  return {
    ...apiClient(url, settings.REGREEN_ADMIN_TOKEN),
    url,
    child,
    env: settings,
    output: () => output,
    /** Resolves with the exit code and the output, once the process has ended. */
    async end(signal: NodeJS.Signals = "SIGTERM") {
      child.kill(signal);
      return await child;
    },
  };
}

export type ServerProcess = Awaited<ReturnType<typeof startProcess>>;

/** Asks until the answer is truthy. */
export async function eventually<T>(what: string, ask: () => T | Promise<T>, seconds = 240, everyMs = 100) {
  for (const deadline = Date.now() + seconds * 1000; Date.now() < deadline; await delay(everyMs)) {
    const answer = await ask();
    if (answer) return answer;
  }
  throw new Error(`Gave up waiting for ${what}.`);
}

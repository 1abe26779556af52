import { randomBytes } from "node:crypto";
import { utimes } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import type { RunnerInfo, TerminalWork } from "@/lib/contracts/runner";
import { messageOf } from "@/lib/errors";
import { checkModelKey } from "../claude/check-model-key";
import { confinedRuntime } from "../claude/confined-runtime";
import type { RunnerConfig } from "../config";
import type { CallServer } from "../link/connect";
import { type HeldLease, holdLease } from "../link/hold-lease";
import { log, Problem } from "../problem";
import { terminalPrompt } from "../prompts/system-prompts";
import { prepareClone } from "../repair/clone";
import { fetchFixLine } from "../repair/fix-line";
import { readGuide } from "../repair/repair-signature";
import { openSession, type Session } from "../repair/session";
import { createCleaner } from "../text";
import { openSite } from "../workspace";
import { launchClaude } from "./launch-claude";
import { awaitAgent, relayMessages } from "./relay";
import { makeSocketFolder, Tmux } from "./tmux";

const TOUCH_EVERY_MS = 10_000;

async function launch(session: Session, tmux: Tmux, { lease, hookToken }: TerminalWork): Promise<void> {
  const { site, work, held } = session;
  const { config, paths, settings } = site;
  const key = await checkModelKey(config.model);
  if (key.status === "failed") throw new Problem(key.message);
  const line = await fetchFixLine(session);
  await prepareClone(session, line.head, { keepUnpushed: true });
  session.say(`Starting Claude in ${paths.clone}, at ${line.head.slice(0, 7)}.`);
  held.emit({ type: "sandbox", sandbox: site.sandbox });

  const { env, sandbox } = await confinedRuntime(site);
  await launchClaude(tmux, {
    ...{ lease, hookToken, sandbox, serverUrl: config.serverUrl, cwd: paths.clone, configDir: paths.claude },
    env,
    tools: ["Bash", "Read", "Glob", "Grep", "Edit", "Write"],
    briefing: terminalPrompt(work, site, await readGuide(session, line.base)),
    args: settings.model ? [`--model=${settings.model}`] : [],
  });
  await awaitAgent(tmux, held);
}

async function host(
  config: RunnerConfig,
  runner: RunnerInfo,
  work: TerminalWork,
  tmux: Tmux,
  held: HeldLease,
): Promise<void> {
  const site = await openSite(config, runner.capabilities.sandbox, work.repair, held);
  // A folder that was used lately is not cleared away.
  const touch = (): void => void utimes(site.folder, new Date(), new Date()).catch(() => undefined);
  const touching = setInterval(touch, TOUCH_EVERY_MS);
  try {
    await launch(openSession(site, work.repair, held), tmux, work);
    await relayMessages(tmux, held);
  } finally {
    clearInterval(touching);
  }
}

/** Hosts a terminal in its attempt's clone until it is closed or dies. The clone stays. Never throws. */
async function runTerminal(
  config: RunnerConfig,
  runner: RunnerInfo,
  work: TerminalWork,
  tmux: Tmux,
  held: HeldLease,
): Promise<void> {
  let reason: string | null = null;
  try {
    await host(config, runner, work, tmux, held);
  } catch (error) {
    const problem = error instanceof Problem ? error.message : `The runner failed. ${messageOf(error)}`;
    if (!held.stopReason()) reason = createCleaner(config, work.repair.maskPatterns).text(problem);
  }
  if (held.stopReason() === "shutdown") reason = "The terminal's runner was stopped.";
  try {
    await tmux.end();
    await held.flush();
    held.close();
    if (held.stopReason() !== "lost") await held.call("endTerminal", { lease: work.lease, reason });
  } catch (error) {
    held.close();
    log(`Could not end the terminal ${tmux.name}: ${messageOf(error)}`);
  }
}

/** Each holds a few hundred megabytes. */
const MAX_OPEN = 8;

interface Hosting {
  config: RunnerConfig;
  runner: RunnerInfo;
  call: CallServer;
  projects?: string[];
  signal: AbortSignal;
}

/** Opens the terminals that the server asks for, beside the runner's repairs, and ends them when `signal` fires. */
export async function hostTerminals({ config, runner, call, projects, signal }: Hosting): Promise<void> {
  const prefix = `regreen-${runner.id.slice(0, 8)}-`;
  const open = new Map<Promise<unknown>, string>();
  await makeSocketFolder();
  // What this runner left when it was killed.
  for (const tmux of await Tmux.find(prefix)) await tmux.end();

  while (!signal.aborted) {
    if (open.size >= MAX_OPEN) await Promise.race(open.keys());
    try {
      const work = await call("claimTerminal", { runner, projects, open: [...open.values()], wait: true }, signal);
      if (!work) continue;
      const tmux = new Tmux(prefix + randomBytes(3).toString("hex"));
      const running: Promise<unknown> = runTerminal(
        config,
        runner,
        work,
        tmux,
        holdLease(call, work.lease, signal),
      ).then(() => open.delete(running));
      open.set(running, work.lease.id);
    } catch (error) {
      if (!signal.aborted) log(`Could not ask for terminals: ${messageOf(error)}`);
      await sleep(5000, undefined, { signal }).catch(() => undefined);
    }
  }
  await Promise.all(open.keys());
}

import { clip } from "@/lib/text";
import { readTree } from "../git/tree";
import { Problem } from "../problem";
import { projectEnv } from "../proof";
import { secretsOf } from "../text";
import { makeClone, type Memory, projectOptions, recall, remember } from "../workspace";
import type { Session } from "./session";

const SETUP_MINUTES = 30;

export type CloneState = NonNullable<Memory["clone"]>;

async function runSetup({ site, say }: Session, folder: string): Promise<void> {
  const options = projectOptions(site, "agent");
  const { setupCommand: command, executor, confinement, signal } = options;
  if (!command) return;
  say("Running the set-up command.");
  const env = projectEnv(options, folder);
  const run = await executor.run({
    command,
    cwd: folder,
    env,
    confinement,
    signal,
    timeoutMs: SETUP_MINUTES * 60_000,
  });
  if (run.exitCode === 0) return;
  const ending = run.timedOut ? `did not end within ${SETUP_MINUTES} minutes` : `failed (exit ${run.exitCode})`;
  throw new Problem(
    `The set-up command ${ending}. Correct it on the project's set-up page, where it can be tried on a runner.` +
      `\n\n$ ${command}\n${site.clean.text(run.output.trim(), 3000)}`,
  );
}

async function freshClone(session: Session, head: string, isTouched: boolean): Promise<CloneState> {
  await remember(session.site, { clone: null });
  const { site, spent } = session;
  const folder = await makeClone(site, head);
  const place = {
    root: site.paths.clone,
    tree: await readTree(site.repository.path, head),
    home: site.paths.agentHome,
    isTouched,
  };
  const began = performance.now();
  await site.installs.setUp({ ...place, command: site.suite.setupCommand }, () => runSetup(session, folder));
  spent.testsMs += performance.now() - began;
  return { head, snapshot: await session.changes.snapshot(head) };
}

/**
 * Gives the agent a clone of `head` that is set up. The one that an earlier lease left is used as it stands. With
 * `keepUnpushed`, so is one that holds fixes that were never pushed: they become changes to its files.
 */
export async function prepareClone(session: Session, head: string, { keepUnpushed = false } = {}): Promise<CloneState> {
  const { clone: kept, start } = await recall(session.site);
  const usable = [kept, kept && keepUnpushed ? start : null].find((state) => state?.head === head);
  const clone = usable ?? (await freshClone(session, head, Boolean(kept ?? start)));
  await remember(session.site, { clone, start: clone });
  return clone;
}

const MAX_CHANGE_BYTES = 1_000_000;
const MAX_SHOWN_CHARS = 100_000;

export interface Change extends CloneState {
  /** Against the proof's base. Masked. */
  diff: string;
}

export type TakenChange = { kind: "none" } | { kind: "refused"; reason: string } | { kind: "commit"; change: Change };

/** The subject is the change's own title or, with none, names the test. */
export function commitMessage(
  names: { title?: string | null; test: string },
  ...parts: (string | null | undefined)[]
): string {
  const subject = names.title || `Fix the failing test "${clip(names.test.replace(/\s+/g, " "), 60, { mark: "" })}"`;
  const body = parts.filter(Boolean);
  // CI has to run on a fix, and a line of dashes would end the message for `git am`.
  return `${[subject, ...body].join("\n\n")}\n`
    .replace(/\[((?:skip|no)[ -](?:ci|actions)|(?:ci|actions)[ -]skip)\]/gi, "($1)")
    .replace(/^(---|diff -|Index: |skip-checks:)/gim, " $1");
}

/** Commits what was changed in the agent's clone, in the runner's own repository. Nothing of it has run yet. */
export async function takeChange(
  { site, changes }: Session,
  clone: CloneState,
  { base, message }: { base: string; message: string },
): Promise<TakenChange> {
  const { repository, clean, config } = site;
  const snapshot = await changes.snapshot(clone.snapshot);
  if (snapshot === clone.snapshot) return { kind: "none" };

  const head = await changes.commit({ parent: clone.head, from: clone.snapshot, to: snapshot, message });
  const asText = await repository.local(["diff", "--text", clone.head, head]).catch(() => null);
  if (asText === null || Buffer.byteLength(asText) > MAX_CHANGE_BYTES) {
    const files = clean.text(await repository.local(["diff", "--name-only", clone.head, head]), 2000);
    return {
      kind: "refused",
      reason: `The change is over ${MAX_CHANGE_BYTES / 1e6} MB, too large to review. Its files:\n${files}`,
    };
  }
  if (secretsOf(config).some((secret) => secret.length >= 12 && asText.includes(secret))) {
    return { kind: "refused", reason: "The change holds one of the runner's credentials." };
  }
  const diff = clean.text(await repository.local(["diff", base, head]), MAX_SHOWN_CHARS);
  return { kind: "commit", change: { head, snapshot, diff } };
}

/** Makes the clone hold exactly this state, as the start of whatever comes next. */
export async function settleClone({ site, changes }: Session, { head, snapshot }: CloneState): Promise<void> {
  await changes.revert(snapshot);
  await remember(site, { clone: { head, snapshot } });
}

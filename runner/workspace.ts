import { existsSync } from "node:fs";
import { mkdir, readdir, readFile, rm, stat, utimes, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { z } from "zod";
import type { ResolvedSettings, SandboxState, Work } from "@/lib/contracts/runner";
import { type FullSuite, withDefaults } from "@/lib/contracts/suite";
import { messageOf } from "@/lib/errors";
import type { ForgeToken } from "@/lib/forges";
import { childEnv, findBrowser } from "@/system";
import type { RunnerConfig } from "./config";
import { chooseSuite, type Failing } from "./detect";
import { fillExternals } from "./git/externals";
import { fetchBranch } from "./git/remote";
import { Repository } from "./git/repository";
import { readTree } from "./git/tree";
import type { HeldLease } from "./link/hold-lease";
import { log, Problem } from "./problem";
import { Installs, type ProjectOptions } from "./proof";
import { type Cleaner, createCleaner } from "./text";

const CREDENTIAL_STORES = [
  ...[".ssh", ".git-credentials", ".gitconfig", ".netrc", ".config/gh", ".config/git", ".gnupg"],
  ...[".claude", ".claude.json", ".aws", ".azure", ".config/gcloud", ".docker", ".kube"],
];

const sitesFolder = (workDir: string): string => join(workDir, "sessions");

/** In a site's folder, and outside all that the sandbox lets the fixer read. */
export const hiddenTestsFile = (folder: string): string => join(folder, "hidden-tests.json");

/** The place where one session or check is worked on. */
export interface Site {
  config: RunnerConfig;
  settings: ResolvedSettings;
  /** The one whose tests are being worked on. Until a commit is there to choose by, the first. */
  suite: FullSuite;
  /** The commit comes from outside the repository's branches, so its code gets no secret. */
  isFork: boolean;
  sandbox: SandboxState;
  signal: AbortSignal;
  clean: Cleaner;
  repository: Repository;
  folder: string;
  installs: Installs;
  /** The agent and the proof share no folder that either can write to. */
  paths: { clone: string; agentHome: string; claude: string; proof: string; proofHome: string; checkers: string };
  /** What the sandbox keeps project code from reading. */
  hidden: string[];
}

export async function openSite(
  given: RunnerConfig,
  sandbox: SandboxState,
  work: Pick<Work, "lease" | "settings" | "maskPatterns">,
  { signal, call, lease }: Pick<HeldLease, "signal" | "call" | "lease">,
): Promise<Site> {
  const values = work.settings.suites.flatMap(({ env = {} }) => Object.values(env));
  const config = { ...given, namedSecrets: values.flatMap((value) => (typeof value === "string" ? [] : value.secret)) };
  const folder = join(sitesFolder(config.workDir), work.lease.id.replace(/[^\w-]/g, "_"));
  const paths = {
    clone: join(folder, "clone"),
    agentHome: join(folder, "home"),
    claude: join(folder, "claude"),
    proof: join(folder, "proof"),
    proofHome: join(folder, "proof-home"),
    checkers: join(folder, "checkers"),
  };
  // What a killed runner left of its proof, and what an earlier patch's code may have put in the proof's home.
  for (const path of [paths.proof, paths.proofHome, paths.checkers, join(folder, "installs")]) await removeFolder(path);
  if (!sandbox.sandboxed) await rm(hiddenTestsFile(folder), { force: true });
  for (const path of Object.values(paths)) await mkdir(path, { recursive: true });
  await utimes(folder, new Date(), new Date());

  async function tokens(url: string): Promise<ForgeToken[]> {
    // An App's token reaches the one repository, and no submodule.
    const lent = url === work.settings.repository && (await call("gitToken", { lease }, signal));
    return lent ? [...config.forge, lent] : config.forge;
  }
  const stores = CREDENTIAL_STORES.map((name) => join(homedir(), name));
  return {
    config,
    settings: work.settings,
    suite: withDefaults(work.settings.suites[0]),
    isFork: false,
    sandbox,
    signal,
    clean: createCleaner(config, work.maskPatterns),
    repository: new Repository(join(folder, "repository.git"), work.settings.repository, tokens),
    folder,
    installs: new Installs(join(folder, "installs")),
    paths,
    hidden: [
      ...config.privateDirs,
      ...(config.dataDir ? [config.dataDir] : []),
      ...stores,
      ...config.model.files,
    ].filter((path) => existsSync(path)),
  };
}

/** Project code gets a home of its own, and keeps the runner's npm settings and Playwright's browsers. */
export function projectEnv({ config, isFork }: Site, home: string): Record<string, string> {
  const existing = (...paths: string[]): string | undefined =>
    paths.map((path) => join(homedir(), path)).find((path) => existsSync(path));
  return childEnv({
    HOME: home,
    npm_config_userconfig: existing(".npmrc"),
    PLAYWRIGHT_BROWSERS_PATH:
      process.env.PLAYWRIGHT_BROWSERS_PATH ?? existing(".cache/ms-playwright", "Library/Caches/ms-playwright"),
    REGREEN_BROWSER: findBrowser() ?? undefined,
    ...(!isFork && config.passedEnv),
  });
}

function variablesOf({ suite, config, isFork }: Site): Record<string, string> {
  const entries = Object.entries(suite.env).flatMap(([name, value]) => {
    if (typeof value === "string") return [[name, value]];
    const secret = config.passedEnv[value.secret];
    if (secret === undefined && !isFork)
      throw new Problem(
        `The suite ${suite.name} needs the secret ${value.secret}. Set it on the runner, and name it in REGREEN_PASS_ENV.`,
      );
    return isFork ? [] : [[name, secret]];
  });
  return Object.fromEntries(entries) as Record<string, string>;
}

/** Checks belong to the project, so a folder that was only detected is not the one that they were written for. */
export const checkFolderOf = ({ settings, suite }: Site): string =>
  settings.suites.find(({ name }) => name === suite.name)?.dir ?? "";

/** Settles which suite a site works on, by the failure and the commit's files. */
export async function enterSuite(site: Site, commit: string, failing: Failing): Promise<void> {
  site.suite = chooseSuite(await readTree(site.repository.path, commit), site.settings.suites, failing);
}

/** A fork's commit could name any repository that the runner may read. A set-up command may fetch them itself. */
function completerOf({ repository, settings, suite, isFork, signal }: Site): NonNullable<ProjectOptions["complete"]> {
  const submodules = !isFork && !/\bsubmodule\b/.test(suite.setupCommand);
  let tip: Promise<string | null> | undefined;
  const trusted = (): Promise<string | null> => (tip ??= fetchBranch(repository, settings.defaultBranch, signal));
  return (root, commit) => fillExternals(repository, commit, root, { submodules, trusted, signal });
}

/** How project code is run in the agent's clone, or for the proof. */
export function projectOptions(site: Site, side: "agent" | "proof"): ProjectOptions {
  const { suite, paths, config } = site;
  const home = side === "agent" ? paths.agentHome : paths.proofHome;
  const writable = side === "agent" ? [home, paths.clone] : [home];
  return {
    framework: suite.framework,
    command: suite.testCommand || undefined,
    setupCommand: suite.setupCommand || undefined,
    workingDirectory: suite.dir || undefined,
    env: projectEnv(site, home),
    variables: variablesOf(site),
    services: suite.services,
    checkFolder: checkFolderOf(site),
    complete: completerOf(site),
    installs: site.installs,
    executor: config.executor,
    confinement: { hidden: site.hidden, writable },
    signal: site.signal,
  };
}

/** Replaces the agent's clone with a new one, and gives the project's folder in it. */
export async function makeClone(site: Site, commit: string): Promise<string> {
  const { repository, paths, suite, signal } = site;
  await removeFolder(paths.clone);
  await repository.cloneTo(paths.clone, commit, signal);
  await completerOf(site)(paths.clone, commit);
  const folder = join(paths.clone, suite.dir);
  if (existsSync(folder)) return folder;
  throw new Problem(
    `The repository has no folder ${suite.dir} at ${commit.slice(0, 7)}. ` +
      "Correct the folder on the project's set-up page.",
  );
}

/** Writes a commit's files to a new folder, with no history and with each link as a plain file. */
export async function exportFiles({ repository }: Site, commit: string, folder: string): Promise<void> {
  await mkdir(folder);
  const env = { GIT_WORK_TREE: folder, GIT_INDEX_FILE: `${folder}.index` };
  await repository.local(["-c", "core.symlinks=false", "read-tree", "--reset", "-u", commit], { env, cwd: folder });
}

const cloneState = z.object({ head: z.string(), snapshot: z.string() });

const memory = z.object({
  /** The commit that the clone stands for, and its files then, with what the set-up command changed. */
  clone: cloneState.nullable(),
  /** The same when the last lease began, before any fix that is not pushed yet. */
  start: cloneState.optional(),
  /** Claude's own session for each signature. Its cost accumulates over resumes. */
  conversations: z.record(z.string(), z.object({ id: z.string(), costUsd: z.number() })),
});

/** What this runner knows of a session beyond what the server stores. Losing it costs only time. */
export type Memory = z.infer<typeof memory>;

const fileOf = (site: Site): string => join(site.folder, "memory.json");

export async function recall(site: Site): Promise<Memory> {
  try {
    return memory.parse(JSON.parse(await readFile(fileOf(site), "utf8")));
  } catch {
    return { clone: null, conversations: {} };
  }
}

export async function remember(site: Site, change: Partial<Memory>): Promise<void> {
  await writeFile(fileOf(site), JSON.stringify({ ...(await recall(site)), ...change }));
}

/** Some tools, Go among them, leave read-only folders that only root could empty. */
export async function removeFolder(folder: string): Promise<void> {
  const remove = (): Promise<void> => rm(folder, { recursive: true, force: true, maxRetries: 2 });
  await remove().catch(async () => {
    await execa("chmod", ["-R", "u+rwX", folder], { reject: false });
    await remove();
  });
}

const KEPT_HOURS = 24;
const KEPT_SITES = 10;

/** A session's folder is kept for a while, so that it can be continued. Touching it renews that time. */
export async function removeOldSites(workDir: string, now: Date): Promise<void> {
  const parent = sitesFolder(workDir);
  try {
    await mkdir(parent, { recursive: true });
    const folders = (await readdir(parent)).map((name) => join(parent, name));
    const sites = await Promise.all(folders.map(async (folder) => ({ folder, usedAt: (await stat(folder)).mtimeMs })));
    const old = sites
      .sort((a, b) => b.usedAt - a.usedAt)
      .filter(({ usedAt }, index) => index >= KEPT_SITES || now.getTime() - usedAt > KEPT_HOURS * 3_600_000);
    await Promise.all(old.map(({ folder }) => removeFolder(folder)));
  } catch (error) {
    log(`Could not remove old clones: ${messageOf(error)}`);
  }
}

import { setMaxListeners } from "node:events";
import { accessSync, constants, mkdirSync } from "node:fs";
import type { IncomingMessage } from "node:http";
import { messageOf } from "@/lib/errors";
import { SYSTEM_ACTOR } from "@/server/features/access";
import { ensureProject } from "@/server/features/projects";
import { loadApps } from "@/server/features/pull-requests";
import {
  answerBackupRequest,
  type Clock,
  createLog,
  type Database,
  type Deps,
  type Env,
  JobQueue,
  loadSecrets,
  openBlobStore,
  openDatabase,
  Precedence,
  runBackground,
  Signals,
  transact,
} from "@/server/platform";
import { createApi, startPages } from "@/server/routers";
import { ALL_BACKGROUND } from "./background";
import { listen } from "./listen";
import { startLocalRunners } from "./local-runners";

export interface ServiceOptions {
  pages: "built" | "dev" | "none";
  /** Whether this process works on jobs and sweeps. */
  background: boolean;
  clock?: Clock;
  /** An open database, which the caller closes. */
  database?: Database;
}

export interface Service {
  deps: Deps;
  stop(): Promise<void>;
}

function requireDataDir({ REGREEN_DATA_DIR }: Env): void {
  try {
    mkdirSync(REGREEN_DATA_DIR, { recursive: true, mode: 0o700 });
    accessSync(REGREEN_DATA_DIR, constants.W_OK);
  } catch (cause) {
    throw new Error(`REGREEN_DATA_DIR: cannot write there: ${messageOf(cause)}`, { cause });
  }
}

/** A page or its queries, and neither a stream nor a runner's call, which stay open by design. */
const isPersons = ({ url = "", headers }: IncomingMessage): boolean =>
  /^\/(?!api\/)|^\/api\/trpc\/(?!runner\.|testFailures\.)/.test(url) && headers.accept !== "text/event-stream";

/** Runners ask for work all day, and that changes nothing. */
const mayChange = ({ method, url = "" }: IncomingMessage): boolean =>
  method !== "GET" && method !== "HEAD" && !url.startsWith("/api/trpc/runner.claim");

export async function startService(env: Env, options: ServiceOptions): Promise<Service> {
  const stopping = new AbortController();
  setMaxListeners(0, stopping.signal);
  // Undone last first: runners hand back their sessions while the API still answers, and the database closes last.
  const undo: (() => Promise<void>)[] = [];
  const stop = async (): Promise<void> => {
    for (const step of undo.splice(0).reverse()) await step();
  };

  try {
    requireDataDir(env);
    const http = await listen(env);
    undo.push(http.close);
    const database = options.database ?? (await openDatabase(env));
    if (!options.database) undo.unshift(database.close);

    const signals = new Signals();
    const deps: Deps = {
      env,
      signals,
      db: database.db,
      databaseAnswers: database.answers,
      precedence: new Precedence(),
      clock: options.clock ?? { now: () => new Date() },
      log: createLog(env),
      jobs: new JobQueue(database.pool, signals),
      blobs: await openBlobStore(env),
      secrets: loadSecrets(env),
      publicUrl: env.REGREEN_URL ?? http.localUrl,
      localUrl: http.localUrl,
      stopping: stopping.signal,
    };
    await deps.jobs.start(ALL_BACKGROUND.jobs.map((job) => job.name));
    await transact(deps, (tx) => ensureProject(deps, tx, SYSTEM_ACTOR, "default"));
    await loadApps(deps);
    database.guardDisk?.();

    const source = { pool: database.pool, blobs: deps.blobs, secret: deps.secrets.auth };
    database.onVisit?.((socket) => answerBackupRequest(source, deps.log, socket));

    const api = createApi(deps);
    const pages = options.pages === "none" ? null : await startPages(deps, http.server, options.pages === "dev");
    if (pages) undo.unshift(pages.close);
    http.serve((request, response) => {
      if (mayChange(request)) signals.stir();
      if (isPersons(request)) response.once("close", deps.precedence.begin("person"));
      const forApi = /^\/api\/(?!auth\/)/.test(request.url ?? "");
      (forApi || !pages ? api : pages.listener)(request, response);
    });

    const background = options.background ? runBackground(deps, ALL_BACKGROUND) : undefined;
    undo.push(async () => {
      stopping.abort();
      await background;
    });
    undo.push(startLocalRunners(deps));
    return { deps, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

import { createHash } from "node:crypto";
import { mkdir, mkdtemp, readdir, rm, stat } from "node:fs/promises";
import type { IncomingMessage } from "node:http";
import { join } from "node:path";
import { subHours } from "date-fns/subHours";
import type { UploadAnswer, UploadParameters } from "@/lib/contracts/upload";
import { AppError } from "@/lib/errors";
import { routes } from "@/lib/routes";
import { isLoad } from "@/lib/steps";
import { MAX_UPLOAD_BYTES, stripColours } from "@/readers";
import { type Actor, requirePermission } from "@/server/features/access";
import { type Config, ensureProject, findConfig, getServerSettings, projectIdOf } from "@/server/features/projects";
import { discardReport, readFailures, resultOf } from "@/server/features/reports";
import { activeQuarantines, liftHealed, quarantineCheck } from "@/server/features/tests";
import { type Deps, transact } from "@/server/platform";
import { inTurn, isLarge, type Turn, weigh, withPlace } from "./admission";
import { commitReport, type DecidedReport } from "./commit-report";
import type { Digest } from "./digest";
import { digestInWorker } from "./digest-in-worker";
import { requireRoom } from "./disk-room";
import { type ReceivedFiles, receiveFiles } from "./receive-files";
import { beginReport, stageReport } from "./stage-report";

export function answerOf({ publicUrl }: Deps, project: string, { report, failures }: DecidedReport): UploadAnswer {
  const { id, warnings, total, passed, failed, flaky, skipped, notRun } = report;
  return {
    id,
    url: publicUrl + routes.report(project, id),
    result: resultOf(report),
    warnings,
    runErrors: report.runErrors.map((text) => stripColours(text)),
    summary: { total, passed, failed, flaky, skipped },
    notRun,
    // A file that did not load is no test, and is told among the run's errors.
    failures: failures
      .filter((failure) => !isLoad(failure))
      .map((failure) => {
        const { id, name, title, variant, classification, previousFailures, signature, quarantined } = failure;
        const outcome = failure.passedOnRetry ? "flaky" : "failed";
        const facts = { classification, previousFailures, signature, quarantined };
        return { id, name, title, variant, outcome, ...facts, failingOnDefaultBranch: failure.failingOnDefaultBranch };
      }),
    decision: { action: report.decisionAction ?? "wait", reason: report.decisionReason ?? "" },
  };
}

/** The answer for an upload that is already stored, or null. */
export async function repeatedAnswer(deps: Deps, project: string, fingerprint: string): Promise<UploadAnswer | null> {
  const upload = await deps.db.upload.findUnique({ where: { fingerprint }, include: { report: true } });
  if (!upload) return null;
  const { report } = upload;
  // A gate reads this answer, so it follows a quarantine that has begun or ended since the first upload.
  const isQuarantined = await quarantineCheck(deps, report.projectId);
  const stored = await readFailures(deps.db, [report.id]);
  return answerOf(deps, project, {
    report,
    failures: stored.map((each) => ({ ...each, quarantined: isQuarantined(each) })),
  });
}

const REPEATED =
  "The same report was uploaded before, so this one was not stored. If it comes from another run, send a runId.";

type Parameters = UploadParameters & { project: string };

export interface Accepted {
  answer: UploadAnswer;
  repeated: boolean;
}

export const uploadsFolder = ({ env }: Deps): string => join(env.REGREEN_DATA_DIR, "uploads");

async function configFor(deps: Deps, actor: Actor, name: string): Promise<Config> {
  return findConfig(deps.db, name).catch(async (error: unknown) => {
    if (actor.grant !== "admin" || !(error instanceof AppError)) throw error;
    await transact(deps, (tx) => ensureProject(deps, tx, actor, name));
    return findConfig(deps.db, name);
  });
}

/** Stored, so it must never change. It holds the project's id, which outlasts a rename and is new after a deletion. */
function fingerprintOf(parameters: Parameters, projectId: string, files: ReceivedFiles): string {
  const given = Object.entries({ ...parameters, project: projectId }).filter(([, value]) => value !== undefined);
  const identity = [given.sort(([a], [b]) => (a < b ? -1 : 1)), files.reports.map((file) => file.hash).sort()];
  return createHash("sha256").update(JSON.stringify(identity)).digest("base64url");
}

async function asRepeat(deps: Deps, parameters: Parameters, files: ReceivedFiles): Promise<Accepted | null> {
  const { project } = parameters;
  const known = await repeatedAnswer(
    deps,
    project,
    fingerprintOf(parameters, await projectIdOf(deps.db, project), files),
  );
  if (!known) return null;
  const warnings = parameters.runId === undefined ? [...known.warnings, REPEATED] : known.warnings;
  return { answer: { ...known, warnings }, repeated: true };
}

async function store(
  deps: Deps,
  actor: Actor,
  parameters: Parameters,
  files: ReceivedFiles,
  turn: Turn,
): Promise<Accepted> {
  const { project } = parameters;
  const { giveWay } = turn;
  await giveWay();
  const { maskPatterns } = await getServerSettings(deps.db);
  const read = (): Promise<Digest> => digestInWorker({ reports: files.reports, maskPatterns }, turn.isLarge);
  // Few are repeats, so a small report is read while the database is asked.
  const reading = turn.isLarge ? null : read();
  reading?.catch(() => undefined);
  const known = await asRepeat(deps, parameters, files);
  if (known) return known;

  // Its size may not have been known, and others have been stored while it waited.
  requireRoom(deps, 0);
  const digest = await (reading ?? read());
  await giveWay();
  const config = await configFor(deps, actor, project);
  const fingerprint = fingerprintOf(parameters, config.projectId, files);
  const { settings } = config;
  const shard = parameters.shard ?? digest.shard ?? undefined;
  const report = await beginReport(deps, { ...parameters, shard }, digest, config);
  const shardIndex = shard?.current ?? null;
  let decided = null;
  let mayHeal: boolean;
  try {
    const staged = await stageReport(deps, report, { digest, settings, shardIndex, files, giveWay });
    // Asked now, since the commit starts jobs that the answer would wait behind.
    mayHeal = (await activeQuarantines(deps, config.projectId)).some(({ byPolicy }) => byPolicy);
    decided = await commitReport(deps, staged, { fingerprint, settings, shardIndex });
  } finally {
    // If the database is gone too, the first error says why, and a sweep removes the report.
    if (!decided)
      await discardReport(deps.db, report.id).catch((err: unknown) =>
        deps.log.warn({ err }, "a report was left half stored"),
      );
  }
  if (mayHeal)
    await liftHealed(deps, config.projectId, settings).catch((err: unknown) =>
      deps.log.warn({ err }, "healed tests stay in quarantine for now"),
    );
  return decided
    ? { answer: answerOf(deps, project, decided), repeated: false }
    : store(deps, actor, parameters, files, turn);
}

/** Resolves once the report is committed and classified. A refusal stores nothing. */
export async function acceptUpload(
  deps: Deps,
  actor: Actor,
  parameters: UploadParameters,
  request: IncomingMessage,
): Promise<Accepted> {
  requirePermission(actor, "upload");
  const project = parameters.project ?? actor.project ?? "default";
  if (actor.project && actor.project !== project) {
    throw new AppError("forbidden", `This token uploads to the project ${actor.project} only.`, "wrong_project");
  }
  const size = Number(request.headers["content-length"] ?? 0);
  // One that is too large for any disk gets that answer.
  requireRoom(deps, size > MAX_UPLOAD_BYTES ? 0 : size);
  return withPlace(deps, project, async () => {
    await mkdir(uploadsFolder(deps), { recursive: true });
    const folder = await mkdtemp(join(uploadsFolder(deps), "upload-"));
    const remove = (): Promise<void> => rm(folder, { recursive: true, force: true, maxRetries: 3 });
    try {
      const files = await receiveFiles(request, folder);
      const named = { ...parameters, project };
      const weight = await weigh(files.reports);
      // A retry after a cut connection need not wait for other large reports.
      const known = isLarge(weight) ? await asRepeat(deps, named, files) : null;
      const accepted = known ?? (await inTurn(deps, project, weight, (turn) => store(deps, actor, named, files, turn)));
      remove().catch((err: unknown) => deps.log.warn({ err }, "an upload's files are left to the sweep"));
      return accepted;
    } catch (error) {
      await remove();
      throw error;
    }
  });
}

/** Removes the files that a process that was killed during an upload left behind. No upload takes an hour. */
export async function clearAbandonedUploads(deps: Deps): Promise<void> {
  for (const name of await readdir(uploadsFolder(deps)).catch(() => [])) {
    const folder = join(uploadsFolder(deps), name);
    const changed = (await stat(folder).catch(() => null))?.mtime;
    // Files are dated by the machine's clock.
    if (changed && changed < subHours(new Date(), 1)) await rm(folder, { recursive: true, force: true });
  }
}

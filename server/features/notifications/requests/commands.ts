// `/regreen fix` and `/regreen apply`, written as a comment on a pull request.
import { subDays } from "date-fns/subDays";
import { z } from "zod";
import { AppError } from "@/lib/errors";
import { routes } from "@/lib/routes";
import { clip, storable } from "@/lib/text";
import { type Actor, recordAudit } from "@/server/features/access";
import { type Config, configOf, getConfig } from "@/server/features/projects";
import { applyFix, describeApplied } from "@/server/features/pull-requests";
import { latestRuns } from "@/server/features/reports";
import { type Comment, forgeFor, type ForgeKind, type Markup } from "@/server/forges";
import { defineJob, type Deps, handle, transact } from "@/server/platform";
import { requestFix } from "./request-fix";

const obeyJob = defineJob("obey-command", { projectId: z.string(), commentId: z.string() });

/** Longer than a forge keeps a delivery to send again. */
const KEEP_DAYS = 31;
const COMMAND = /^\s*\/regreen[ \t]+(fix|apply)(?:\s+([^]*))?$/i;
const MOST_FAILURES = 1000;

interface Order {
  deps: Deps;
  actor: Actor;
  config: Config;
  pr: number;
  markup: Markup;
}

/** The pull request's own failures or, if it has none, its others. */
async function fix({ deps, actor, config, pr, markup }: Order, notes: string): Promise<string> {
  const standing = (await latestRuns(deps.db, { projectId: config.projectId, pr })).flatMap(({ reports }) => reports);
  const all = await deps.db.failure.findMany({
    where: {
      OR: standing.map(({ report, rerun }) => ({ reportId: report.id, testNumber: { notIn: [...rerun] } })),
      replaced: false,
    },
    select: { id: true, classification: true, quarantined: true, failingOnDefaultBranch: true },
    orderBy: { position: "asc" },
    take: MOST_FAILURES,
  });
  const own = all.filter(
    (each) => each.classification !== "FLAKY" && !each.quarantined && !each.failingOnDefaultBranch,
  );
  const failureIds = (own.length > 0 ? own : all).map(({ id }) => id);
  if (failureIds.length === 0) return "No test of this pull request's latest run failed.";
  const { message, sessionUrl } = await requestFix(deps, actor, { failureIds, notes });
  return markup.prose(message) + (sessionUrl?.startsWith(deps.publicUrl) ? ` [Follow it](${sessionUrl})` : "");
}

async function apply({ deps, actor, config: { projectId, project }, pr, markup }: Order): Promise<string> {
  const attempt = await deps.db.attempt.findFirst({
    where: { projectId, pr, review: "open" },
    orderBy: { triggeredAt: "desc" },
  });
  if (!attempt) return "No fix waits to be applied here. Write `/regreen fix` to ask for one.";
  const url = deps.publicUrl + routes.attempt(project, attempt.id);
  return describeApplied(markup, url, await applyFix(deps, actor, attempt));
}

/** Stores a command for each project of the repository that has tested the pull request. */
export async function hearComment(
  deps: Deps,
  kind: ForgeKind,
  { id: commentId, path, pr, user, text }: Comment,
): Promise<void> {
  if (!COMMAND.test(text)) return;
  const projects = await deps.db.project.findMany({ where: { deletedAt: null, reports: { some: { pr } } } });
  for (const { projectId, settings } of projects.map(configOf)) {
    const forge = forgeFor(deps.env, settings);
    if (forge.name !== kind.name || forge.path.toLowerCase() !== path.toLowerCase()) continue;
    const said = storable({ commentId, userId: user.id, userName: user.name, text: clip(text, 10_000) });
    await transact(deps, async (tx) => {
      const data = { ...said, projectId, pr, createdAt: deps.clock.now() };
      const { count } = await tx.forgeCommand.createMany({ data, skipDuplicates: true });
      if (count > 0) await deps.jobs.enqueue(tx, obeyJob, { projectId, commentId: said.commentId });
    });
  }
}

export const commandHandler = handle(obeyJob, async (deps, key) => {
  const where = { projectId_commentId: key };
  const command = await deps.db.forgeCommand.findUnique({ where });
  if (!command) return;
  const { projectId, commentId, pr, userId, userName, text } = command;
  const config = await getConfig(deps.db, projectId);
  const { name, pulls } = forgeFor(deps.env, config.settings);
  if (!pulls) return;
  let { answer } = command;
  if (answer === null) {
    const [, verb = "", notes = ""] = COMMAND.exec(text) ?? [];
    const actor: Actor = { kind: "user", id: null, name: `${userName} on ${name}`, grant: "engineer" };
    const order = { deps, actor, config, pr, markup: pulls.markup };
    const mayWrite = await pulls.mayWrite(deps, userId);
    const said = mayWrite
      ? await (verb.toLowerCase() === "fix" ? fix(order, notes.trim()) : apply(order)).catch((error: unknown) => {
          if (error instanceof AppError) return pulls.markup.prose(error.message);
          throw error;
        })
      : `Only people with write access to this repository can give Regreen commands, and ${pulls.markup.code(userName)} has none.`;
    await transact(deps, async (tx) => {
      await tx.forgeCommand.update({ where, data: { answer: said } });
      const action = mayWrite ? "command.obeyed" : "command.refused";
      await recordAudit(deps, tx, actor, { action, projectId, after: { command: verb.toLowerCase(), pr } });
    });
    answer = said;
  }
  await pulls.comment(deps, pr, `answer:${projectId}:${commentId}`, answer);
});

export async function pruneCommands({ db, clock }: Deps): Promise<void> {
  await db.forgeCommand.deleteMany({ where: { createdAt: { lt: subDays(clock.now(), KEEP_DAYS) } } });
}

import { subDays } from "date-fns/subDays";
import { configOf } from "@/server/features/projects";
import { type Deps, Prisma } from "@/server/platform";
import { attachmentKey, evidenceKey } from "./kinds";

const BATCH = 500;

/** Blobs go before their rows, so that an interrupted run leaves rows for the next one to find. */
async function removeSome({ db, blobs }: Deps, where: Prisma.Sql): Promise<boolean> {
  const rows = await db.$queryRaw<{ id: string; failureId: string }[]>`
    SELECT id, "failureId" FROM "Attachment" a WHERE ${where} LIMIT ${BATCH}`;
  const keys = rows.flatMap(({ id, failureId }) => [attachmentKey(id), evidenceKey(failureId)]);
  for (const key of new Set(keys)) await blobs.delete(key);
  await db.attachment.deleteMany({ where: { id: { in: rows.map(({ id }) => id) } } });
  return rows.length > 0;
}

/** Deletes attachments past their retention, and the evidence read from them. An attempt keeps its failures' longer. */
export async function expireAttachments(deps: Deps): Promise<void> {
  for (const { projectId, settings } of (await deps.db.project.findMany()).map(configOf)) {
    const before = subDays(deps.clock.now(), Math.min(settings.attachmentRetentionDays, settings.retentionDays));
    const days = settings.attemptAttachmentRetentionDays;
    const inUse = Prisma.sql`AND (x."completedAt" IS NULL OR x.review = 'open'
      OR x."completedAt" >= ${subDays(deps.clock.now(), days)})`;
    const expired = Prisma.sql`"projectId" = ${projectId} AND "createdAt" < ${before}
      AND NOT EXISTS (SELECT FROM "AttemptTest" t JOIN "Attempt" x ON x.id = t."attemptId"
        WHERE t."failureId" = a."failureId" ${days === 0 ? Prisma.empty : inUse})`;
    while (!deps.stopping.aborted && (await removeSome(deps, expired)));
  }
}

export function eraseAttachments(deps: Deps, projectId: string): Promise<boolean> {
  return removeSome(deps, Prisma.sql`"projectId" = ${projectId}`);
}

import { subDays } from "date-fns";
import type { Deps, Prisma } from "@/server/platform";
import { configOf } from "@/server/settings";
import { attachmentKey, evidenceKey } from "./kinds";

const BATCH = 500;

/** Blobs go before their rows, so that an interrupted run leaves rows for the next one to find. */
async function remove({ db, blobs, stopping }: Deps, where: Prisma.AttachmentWhereInput): Promise<void> {
  while (!stopping.aborted) {
    const rows = await db.attachment.findMany({ where, select: { id: true, failureId: true }, take: BATCH });
    const keys = rows.flatMap(({ id, failureId }) => [attachmentKey(id), evidenceKey(failureId)]);
    for (const key of new Set(keys)) await blobs.delete(key);
    await db.attachment.deleteMany({ where: { id: { in: rows.map(({ id }) => id) } } });
    if (rows.length < BATCH) return;
  }
}

/** Deletes attachments, and the evidence read from them, once their project's retention has passed. */
export async function expireAttachments(deps: Deps): Promise<void> {
  const configs = (await deps.db.project.findMany()).map(configOf);
  const now = deps.clock.now();
  for (const { project, settings } of configs) {
    const days = Math.min(settings.attachmentRetentionDays, settings.retentionDays);
    await remove(deps, { project, createdAt: { lt: subDays(now, days) } });
  }
  await remove(deps, { project: { notIn: configs.map(({ project }) => project) }, createdAt: { lt: subDays(now, 1) } });
}

import { isOpen } from "@/lib/contracts/attempt";
import { AppError } from "@/lib/errors";
import { type Actor, recordAudit, requirePermission } from "@/server/access";
import { type Deps, transact } from "@/server/platform";
import { stopAttempt } from "@/server/remediation";
import { lockSession } from "./lock-session";
import { stopSession } from "./transitions";

/** A running session is told to stop and ends when its runner has; any other ends at once. */
export async function cancelAttempt(deps: Deps, actor: Actor, { id }: { id: string }): Promise<void> {
  requirePermission(actor, "engineer");
  await transact(deps, async (tx) => {
    const attempt = await tx.attempt.findUnique({ where: { id } });
    if (!attempt) throw new AppError("not_found", "There is no such attempt.");
    const session = attempt.external ? null : await lockSession(deps, tx, attempt.sessionId);
    if (session ? session.state === "ended" : !isOpen(attempt.status)) {
      throw new AppError("conflict", "This attempt has already ended.");
    }
    await recordAudit(deps, tx, actor, { action: "attempt.cancelled", project: attempt.project, targetId: id });
    if (!session) await stopAttempt(deps, tx, id, null);
    else if (session.state === "queued") await stopSession(deps, tx, session, null);
    else await tx.session.update({ where: { id: session.id }, data: { cancelRequested: true } });
  });
}

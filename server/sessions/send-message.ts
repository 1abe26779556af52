import { AppError } from "@/lib/errors";
import { type Actor, recordAudit, requirePermission } from "@/server/access";
import { type Deps, transact } from "@/server/platform";
import { addCommand, moveCommands } from "./commands";
import { lockSession } from "./lock-session";
import { continueSession } from "./transitions";

/** A hint for a running session, or the message that continues an ended one. */
export async function sendMessage(
  deps: Deps,
  actor: Actor,
  input: { sessionId: string; text: string },
): Promise<{ commandId: string }> {
  requirePermission(actor, "engineer");
  const { sessionId, text } = input;
  return transact(deps, async (tx) => {
    const session = await lockSession(deps, tx, sessionId);
    if (session.state === "running" && session.cancelRequested) {
      throw new AppError("conflict", "This session is stopping. Send the message once it has ended.");
    }
    const commandId = await addCommand(deps, tx, sessionId, actor.name, text);
    await recordAudit(deps, tx, actor, {
      action: "message.sent",
      project: session.project,
      targetId: sessionId,
      after: { text },
    });
    const admission = session.state === "ended" ? await continueSession(deps, tx, session) : null;
    if (admission?.accepted === false)
      await moveCommands(deps, tx, { sessionId, to: "FAILED", error: admission.reason });
    return { commandId };
  });
}

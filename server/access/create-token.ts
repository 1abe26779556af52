import type { CreateTokenInput } from "@/lib/contracts/access";
import { type Deps, hashSecret, newSecret, transact } from "@/server/platform";
import { type Actor, requirePermission } from "./actor";
import { recordAudit } from "./record-audit";

/** Only the hash is stored, so this answer is the one time that the token can be seen. */
export async function createToken(
  deps: Deps,
  actor: Actor,
  input: CreateTokenInput,
): Promise<{ id: string; token: string }> {
  requirePermission(actor, "admin");
  const token = `rgn_${newSecret()}`;
  return transact(deps, async (tx) => {
    const { id } = await tx.token.create({
      data: { ...input, hash: hashSecret(token), createdBy: actor.name, createdAt: deps.clock.now() },
    });
    const after = { name: input.name, scope: input.scope };
    await recordAudit(deps, tx, actor, { action: "token.created", project: input.project, targetId: id, after });
    return { id, token };
  });
}

import type { AcceptInviteInput } from "@/lib/contracts/access";
import { AppError } from "@/lib/errors";
import { type Deps, hashSecret, lockKey, transact } from "@/server/platform";
import { hashPassword } from "./passwords";
import { recordAudit } from "./record-audit";

export async function acceptInvite(deps: Deps, { secret, name, email, password }: AcceptInviteInput): Promise<void> {
  const passwordHash = await hashPassword(password);
  await transact(deps, async (tx) => {
    await lockKey(tx, "users");
    const now = deps.clock.now();
    const invite = await tx.invite.findUnique({
      where: { hash: hashSecret(secret), usedAt: null, expiresAt: { gt: now } },
    });
    if (!invite || (invite.firstAdmin && (await tx.user.count()) > 0)) {
      throw new AppError("not_found", "This link has been used or has expired. Ask an admin for a new one.");
    }
    if (await tx.user.findUnique({ where: { email } }))
      throw new AppError("conflict", "This email address already has an account.");
    await tx.invite.update({ where: { id: invite.id }, data: { usedAt: now } });
    const { id, role } = await tx.user.create({
      data: { name, email, passwordHash, role: invite.role, createdAt: now },
    });
    const actor = { kind: "user", id, name, grant: role } as const;
    await recordAudit(deps, tx, actor, { action: "user.joined", targetId: id, after: { email, role } });
  });
}

import { type Deps, transact } from "@/server/platform";
import { passwordMatches } from "./passwords";
import { recordAudit } from "./record-audit";

/** What the login cookie holds. */
export interface Login {
  id: string;
  loginVersion: number;
}

export async function signIn(deps: Deps, given: { email: string; password: string }): Promise<Login | null> {
  const user = await deps.db.user.findUnique({ where: { email: given.email.trim().toLowerCase(), disabledAt: null } });
  if (!(await passwordMatches(given.password, user?.passwordHash)) || !user) return null;
  const actor = { kind: "user", id: user.id, name: user.name, grant: user.role } as const;
  await transact(deps, (tx) => recordAudit(deps, tx, actor, { action: "login.succeeded" }));
  return { id: user.id, loginVersion: user.loginVersion };
}

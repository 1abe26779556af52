import { addDays } from "date-fns/addDays";
import { routes } from "@/lib/routes";
import { type Deps, hashSecret, newSecret } from "@/server/platform";

/** A link that creates the admin, or null once there is a user. */
export async function firstAdminLink({ db, clock, publicUrl }: Deps): Promise<string | null> {
  if ((await db.user.count()) > 0) return null;
  const [secret, now] = [newSecret(), clock.now()];
  await db.invite.create({
    data: { hash: hashSecret(secret), role: "admin", firstAdmin: true, createdAt: now, expiresAt: addDays(now, 7) },
  });
  return publicUrl + routes.join(secret);
}

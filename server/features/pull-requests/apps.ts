// Regreen's own account on a forge: created in an admin's browser, stored encrypted, and known to every server.
import { decode, encode } from "next-auth/jwt";
import { z } from "zod";
import { AppError, messageOf } from "@/lib/errors";
import { routes } from "@/lib/routes";
import { type Actor, recordAudit, requirePermission } from "@/server/features/access";
import { type App, type ForgeKind, FORGES, useApps } from "@/server/forges";
import { type Deps, transact } from "@/server/platform";

/** As long as the forge's own code lasts. */
const FLOW_SECONDS = 3600;
const FOR_EVER_SECONDS = 100 * 365 * 86_400;

const sealedApp = z.object({
  app: z.object({
    id: z.string(),
    name: z.string(),
    url: z.string(),
    privateKey: z.string(),
    webhookSecret: z.string(),
  }),
});

function flowOf(forge: string): NonNullable<ForgeKind["app"]> {
  const flow = FORGES.find(({ name }) => name === forge)?.app;
  if (!flow) throw new AppError("not_found", "That forge has no Apps.");
  return flow;
}

const unseal = ({ secrets }: Deps, salt: string, token: string): Promise<unknown> =>
  decode({ token, salt, secret: secrets.auth }).catch(() => null);

async function readApps(deps: Deps): Promise<Map<string, App>> {
  const apps = new Map<string, App>();
  for (const { forge, sealed } of await deps.db.forgeApp.findMany()) {
    const { data } = sealedApp.safeParse(await unseal(deps, "app", sealed));
    if (data) apps.set(forge, data.app);
  }
  return apps;
}

/** At the start, and then by a sweep, which is how one server learns of what another has stored. */
export async function loadApps(deps: Deps): Promise<void> {
  useApps(deps.env, await readApps(deps));
}

export interface ShownApp {
  name: string;
  url: string;
  installUrl: string;
  /** False if it was stored under another REGREEN_SECRET. */
  isReadable: boolean;
}

export async function showApp(deps: Deps, { forge }: { forge: string }): Promise<ShownApp | null> {
  const app = await deps.db.forgeApp.findUnique({ where: { forge }, select: { name: true, url: true } });
  return app && { ...app, installUrl: flowOf(forge).installUrl(app), isReadable: (await readApps(deps)).has(forge) };
}

export async function beginApp(
  { env, secrets, publicUrl }: Deps,
  actor: Actor,
  { forge, organization }: { forge: string; organization: string },
): Promise<{ action: string; fields: Record<string, string> }> {
  requirePermission(actor, "admin");
  const token = { sub: actor.id ?? actor.name };
  return flowOf(forge).begin(env, {
    organization,
    state: await encode({ token, salt: "app-flow", secret: secrets.auth, maxAge: FLOW_SECONDS }),
    homeUrl: publicUrl,
    webhookUrl: `${publicUrl}/api/v1/${forge}/webhook`,
    returnUrl: `${publicUrl}/api/v1/${forge}/app`,
    settingsUrl: publicUrl + routes.serverSettings,
  });
}

/** Gives the address at which it is installed. A link that someone else began is refused, or it would plant their App. */
export async function finishApp(
  deps: Deps,
  actor: Actor,
  { forge, code, state }: Record<"forge" | "code" | "state", string>,
): Promise<string> {
  requirePermission(actor, "admin");
  const begun = z.object({ sub: z.literal(actor.id ?? actor.name) }).safeParse(await unseal(deps, "app-flow", state));
  if (!begun.success)
    throw new AppError(
      "bad_request",
      "You did not begin this, or did so over an hour ago. Begin again in the settings.",
    );
  const app = await flowOf(forge)
    .finish(deps, code)
    .catch((error: unknown) => {
      throw new AppError("bad_request", `The forge did not hand the App over: ${messageOf(error)}`);
    });
  const sealed = await encode({ token: { app }, salt: "app", secret: deps.secrets.auth, maxAge: FOR_EVER_SECONDS });
  const { name, url } = app;
  await transact(deps, async (tx) => {
    await tx.forgeApp.upsert({ where: { forge }, create: { forge, name, url, sealed }, update: { name, url, sealed } });
    await recordAudit(deps, tx, actor, { action: "app.created", after: { forge, name } });
  });
  await loadApps(deps);
  return flowOf(forge).installUrl(app);
}

export async function removeApp(deps: Deps, actor: Actor, { forge }: { forge: string }): Promise<void> {
  requirePermission(actor, "admin");
  await transact(deps, async (tx) => {
    const { count } = await tx.forgeApp.deleteMany({ where: { forge } });
    if (count > 0) await recordAudit(deps, tx, actor, { action: "app.removed", before: { forge } });
  });
  await loadApps(deps);
}

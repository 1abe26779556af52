import { addSeconds } from "date-fns/addSeconds";
import { excerpt } from "@/lib/text";
import { type Actor, recordAudit, requirePermission } from "@/server/features/access";
import { getServerSettings } from "@/server/features/projects";
import { type Alert, call, type Deps, type Prisma, transact } from "@/server/platform";
import { type Shown, shown } from "./alerts";

const TIMEOUT_SECONDS = 10;

/** Slack makes links and mentions of `<…>`, and its look-alikes of `@name` and `[…](…)`. */
export function asWebhookText(text: string): string {
  return excerpt(text, 1500)
    .replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;")
    .replaceAll(">", "&gt;")
    .replace(/\B@(?=\w)|\](?=\()/g, "$&\u200B");
}

export function describeAlert({ publicUrl }: Deps, alert: Shown<Alert>, change: "opened" | "cleared"): string {
  const title = asWebhookText(alert.project ? `${alert.title} (${alert.project})` : alert.title);
  const lines = change === "opened" ? [`Alert: ${title}`, asWebhookText(alert.detail)] : [`Cleared: ${title}`];
  return [...lines, publicUrl + (alert.path ?? "")].join("\n");
}

/** Returns what went wrong, or null. */
export async function postToWebhook({ stopping }: Deps, url: string, text: string): Promise<string | null> {
  const json = { text, mrkdwn: false, unfurl_links: false };
  const result = await call({ url, json, timeoutSeconds: TIMEOUT_SECONDS, stopping });
  if (result.kind !== "answered") return `The webhook ${result.problem}.`;
  return result.ok ? null : `The webhook answered ${result.status}.`;
}

export async function testWebhook(deps: Deps, actor: Actor): Promise<{ ok: boolean; message: string }> {
  requirePermission(actor, "admin");
  const { alertWebhookUrl } = await getServerSettings(deps.db);
  if (!alertWebhookUrl) return { ok: false, message: "No webhook is set. Add one in the server settings." };
  const text = `This is a test. Regreen's alerts will arrive here.\n${deps.publicUrl}`;
  const problem = await postToWebhook(deps, alertWebhookUrl, text);
  await transact(deps, (tx) => recordAudit(deps, tx, actor, { action: "webhook.tested", after: { ok: !problem } }));
  return { ok: !problem, message: problem ?? "The webhook took the test message." };
}

const LEASE_SECONDS = 60;
/** With the delays below, about six hours of trying. */
const MAX_FAILURES = 30;
const delayAfter = (failures: number): number => Math.min(5 * 2 ** failures, 900);

const UNTOLD: Prisma.AlertWhereInput = {
  OR: [{ openingSentAt: null }, { clearedAt: { not: null }, clearingSentAt: null }],
};

/** Returns the number of failed tries so far, or null if it is not this process's turn. */
async function claim({ db, clock }: Deps, alertId: string): Promise<number | null> {
  const now = clock.now();
  const [claimed] = await db.$queryRaw<{ failures: number }[]>`
    INSERT INTO "AlertDelivery" AS d ("alertId", "dueAt") VALUES (${alertId}, ${addSeconds(now, LEASE_SECONDS)})
    ON CONFLICT ("alertId") DO UPDATE SET "dueAt" = excluded."dueAt" WHERE d."dueAt" <= ${now}
    RETURNING failures`;
  return claimed?.failures ?? null;
}

/** Tells the webhook what it has not heard of one alert: the opening first, then the clearing. */
export async function deliverAlert(deps: Deps, { alertId }: { alertId: string }): Promise<void> {
  const { db, clock, log } = deps;
  const failures = await claim(deps, alertId);
  if (failures === null) return;
  const untold = (): Promise<Alert | null> => db.alert.findFirst({ where: { id: alertId, ...UNTOLD } });
  for (let alert = await untold(); alert; alert = await untold()) {
    const change = alert.openingSentAt ? "cleared" : "opened";
    // With no webhook the change counts as told, so that one set later is not flooded with the past.
    const { alertWebhookUrl: url } = await getServerSettings(db);
    const problem = url && (await postToWebhook(deps, url, describeAlert(deps, await shown(db, alert), change)));
    if (problem && failures + 1 < MAX_FAILURES) {
      log.warn({ alertId, reason: problem }, "an alert was not delivered and will be retried");
      const data = { failures: failures + 1, dueAt: addSeconds(clock.now(), delayAfter(failures)) };
      await db.alertDelivery.updateMany({ where: { alertId }, data });
      return;
    }
    if (problem) log.error({ alertId, reason: problem }, "gave up delivering an alert");
    const told = change === "opened" ? { openingSentAt: clock.now() } : { clearingSentAt: clock.now() };
    await db.alert.updateMany({ where: { id: alertId }, data: told });
  }
  await db.alertDelivery.deleteMany({ where: { alertId } });
}

export async function deliverDueAlerts(deps: Deps): Promise<void> {
  const alerts = await deps.db.alert.findMany({ where: UNTOLD, select: { id: true }, orderBy: { openedAt: "asc" } });
  for (const { id } of alerts) if (!deps.stopping.aborted) await deliverAlert(deps, { alertId: id });
}

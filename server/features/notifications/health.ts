import { subSeconds } from "date-fns/subSeconds";
import type { ServerSettings } from "@/lib/contracts/server-settings";
import { routes } from "@/lib/routes";
import { clearAlert, openAlert } from "@/server/features/alerts";
import { getServerSettings } from "@/server/features/projects";
import { call, type Db, type Deps, lockKey, transact } from "@/server/platform";
import { agentServer } from "./agent-server";
import { alertConditions, figuresOf, type HealthFigures } from "./decisions/health";
import { lockNotifications } from "./queue/coordination";
import { readQueue } from "./queue/read-queue";
import { nextProbeAt, readServerState, recordContact } from "./server-state";

export interface Health extends HealthFigures {
  status: "healthy" | "degraded";
  agentServer: "built-in" | "external";
  windowSeconds: number;
  failuresInARow: number;
  lastError: string | null;
  degradedSince: Date | null;
  nextProbeAt: Date | null;
  queued: number;
  /** The values beyond which an alert opens. */
  limits: { successRate: number; p95Ms: number; p99Ms: number; queued: number };
  hasWebhook: boolean;
}

export async function readFigures(db: Db, settings: ServerSettings, now: Date): Promise<HealthFigures> {
  const where = { endedAt: { gt: subSeconds(now, settings.healthWindowSeconds) } };
  return figuresOf(await db.notificationSend.findMany({ where, select: { ok: true, durationMs: true } }));
}

export async function getHealth({ db, clock, env }: Deps): Promise<Health> {
  const settings = await getServerSettings(db);
  const state = await readServerState(db);
  return {
    status: state.degradedSince ? "degraded" : "healthy",
    agentServer: env.AGENT_SERVER_URL ? "external" : "built-in",
    windowSeconds: settings.healthWindowSeconds,
    ...(await readFigures(db, settings, clock.now())),
    failuresInARow: state.failuresInARow,
    lastError: state.lastError,
    degradedSince: state.degradedSince,
    nextProbeAt: nextProbeAt(state, settings),
    queued: await db.notification.count({ where: { state: "waiting" } }),
    limits: {
      successRate: settings.healthMinSuccessRate,
      p95Ms: settings.healthP95Seconds * 1000,
      p99Ms: settings.healthP99Seconds * 1000,
      queued: settings.queueAlertSize,
    },
    hasWebhook: settings.alertWebhookUrl !== "",
  };
}

/** Opens, updates and clears the alerts on success rate, latency and the queue's length. */
export function watchHealth(deps: Deps): Promise<void> {
  return transact(deps, async (tx) => {
    // Without it, a process with older figures could reopen what another has just cleared.
    await lockKey(tx, "dispatch:alerts");
    const settings = await getServerSettings(tx);
    const figures = await readFigures(tx, settings, deps.clock.now());
    const queued = await tx.notification.count({ where: { state: "waiting" } });
    const conditions = alertConditions(figures, queued, settings);
    const open = await tx.alert.findMany({ where: { openKey: { in: conditions.map(({ key }) => key) } } });
    for (const { holds, ...alert } of conditions) {
      const shown = open.find(({ key }) => key === alert.key);
      if (holds && shown?.detail !== alert.detail) await openAlert(deps, tx, { ...alert, path: routes.health });
      if (!holds && shown) await clearAlert(deps, tx, alert.key);
    }
  });
}

/** While degraded with no notification to serve as the probe, asks the agent server's own health route. */
export async function probeHealth(deps: Deps): Promise<void> {
  const { db, clock, stopping } = deps;
  const state = await readServerState(db);
  if (!state.degradedSince) return;
  const settings = await getServerSettings(db);
  const [now, due] = [clock.now(), nextProbeAt(state, settings)];
  if (!due || due > now) return;
  // A server can be up and still fail every notification, so one that is due a retry is the better test.
  const { places } = await readQueue(db, now);
  if (places.some(({ hold }) => hold === null || hold === "retry")) return;
  if ((await db.notification.count({ where: { state: "sending" } })) > 0) return;

  const { count } = await db.agentServerHealth.updateMany({
    where: { probedAt: state.probedAt },
    data: { probedAt: now },
  });
  if (count === 0) return;
  const { origin, token } = agentServer(deps);
  const timeoutSeconds = settings.notifyTimeoutSeconds;
  const result = await call({ url: `${origin}/api/health`, token, timeoutSeconds, stopping });
  if (result.kind !== "answered" || !result.ok) return;
  await transact(deps, async (tx) => {
    await lockNotifications(tx);
    await recordContact(deps, tx, null);
  });
}

import { addSeconds } from "date-fns/addSeconds";
import type { ServerSettings } from "@/lib/contracts/server-settings";
import { formatDuration, plural } from "@/lib/format";
import { routes } from "@/lib/routes";
import { clearAlert, openAlert } from "@/server/features/alerts";
import { getServerSettings } from "@/server/features/projects";
import type { AgentServerHealth, Db, Deps, Tx } from "@/server/platform";
import { queueChanged } from "./queue/coordination";
import { requeueFailed } from "./queue/store";

const ALERT_KEY = "notifier:degraded";
const HEALTHY: AgentServerHealth = { id: 1, failuresInARow: 0, lastError: null, degradedSince: null, probedAt: null };

export async function readServerState(db: Db): Promise<AgentServerHealth> {
  return (await db.agentServerHealth.findFirst()) ?? HEALTHY;
}

/** Null unless degraded. */
export function nextProbeAt({ probedAt }: AgentServerHealth, { probeSeconds }: ServerSettings): Date | null {
  return probedAt && addSeconds(probedAt, probeSeconds);
}

function store(tx: Tx, state: AgentServerHealth): Promise<unknown> {
  return tx.agentServerHealth.upsert({ where: { id: state.id }, create: state, update: state });
}

/** Moves between healthy and degraded by the result of one call: its error, or null. Needs `lockNotifications`. */
export async function recordContact(deps: Deps, tx: Tx, error: string | null): Promise<void> {
  const state = await readServerState(tx);
  if (error === null) {
    if (state.failuresInARow > 0) await store(tx, HEALTHY);
    if (!state.degradedSince) return;
    deps.log.info("the agent server has recovered");
    await clearAlert(deps, tx, ALERT_KEY);
    await requeueFailed(deps, tx);
    await deps.jobs.enqueue(tx, queueChanged, {});
    return;
  }
  const settings = await getServerSettings(tx);
  const failuresInARow = state.failuresInARow + 1;
  const degrades = !state.degradedSince && failuresInARow >= settings.degradedAfterFailures;
  const now = deps.clock.now();
  await store(tx, {
    ...state,
    failuresInARow,
    lastError: error,
    ...(degrades && { degradedSince: now, probedAt: now }),
  });
  if (degrades) deps.log.error({ reason: error }, "the agent server is degraded");
  else if (!state.degradedSince) return;
  await openAlert(deps, tx, {
    key: ALERT_KEY,
    title: "The agent server is degraded",
    detail: `${plural(failuresInARow, "send")} in a row failed. ${error} Notifications wait, and it is tried again every ${formatDuration(settings.probeSeconds * 1000)}.`,
    path: routes.health,
  });
}

import { addHours } from "date-fns/addHours";
import { addSeconds } from "date-fns/addSeconds";
import { subHours } from "date-fns/subHours";
import { subSeconds } from "date-fns/subSeconds";
import type { Classification } from "@/lib/contracts/results";
import { configOf, getConfig, getServerSettings } from "@/server/features/projects";
import type { Db, Deps, Notification, NotificationState } from "@/server/platform";
import { laneOf, planQueue, type QueuePlan } from "../decisions/plan-queue";
import { describeSeverity } from "../decisions/severity";
import { nextProbeAt, readServerState } from "../server-state";

const LANE = { projectId: true, workflow: true, branch: true } as const;

/** The plan for the queue as it stands. It can be acted on only if read under `lockNotifications`. */
export async function readQueue(db: Db, now: Date): Promise<QueuePlan> {
  const open = await db.notification.findMany({
    where: { state: { in: ["waiting", "sending"] } },
    omit: { payload: true, notes: true },
  });
  const waiting = open.filter(({ state }) => state === "waiting");
  if (waiting.length === 0) return { places: [], next: null };

  const settings = await getServerSettings(db);
  const ids = { in: [...new Set(waiting.map(({ projectId }) => projectId))] };
  const configs = (await db.project.findMany({ where: { id: ids } })).map(configOf);
  const inReview = await db.attempt.groupBy({
    by: "projectId",
    where: { projectId: ids, review: "open" },
    _count: true,
  });
  const cooldownHours = Math.max(0, ...configs.map((config) => config.settings.cooldownSeconds / 3600));
  const accepted = await db.notification.findMany({
    where: { state: "accepted", endedAt: { gt: subHours(now, Math.max(1, cooldownHours)) } },
    select: { ...LANE, endedAt: true },
    orderBy: { endedAt: "asc" },
  });
  const hourAgo = subHours(now, 1);
  return planQueue(
    {
      waiting,
      inFlight: open.filter(({ state }) => state === "sending"),
      acceptedAt: accepted.flatMap(({ endedAt }) => (endedAt && endedAt > hourAgo ? [endedAt] : [])),
      lastAcceptedByLane: new Map(accepted.map((one) => [laneOf(one), one.endedAt ?? now])),
      projects: new Map(
        configs.map(({ projectId, settings }) => [
          projectId,
          { settings, fixesInReview: inReview.find((row) => row.projectId === projectId)?._count ?? 0 },
        ]),
      ),
      globalLimit: settings.globalLimitPerHour,
      nextProbeAt: nextProbeAt(await readServerState(db), settings),
    },
    now,
  );
}

export interface Page<Item> {
  items: Item[];
  nextCursor: string | null;
}

export interface QueuedNotification extends Pick<
  Notification,
  "id" | "projectId" | "workflow" | "branch" | "reportId" | "hold" | "reason" | "sends" | "createdAt"
> {
  until: Date | null;
  urgent: boolean;
  critical: boolean;
  classification: Classification;
}

/** The waiting notifications in their order of release. The cursor is a position in that order. */
export async function listQueue(
  { db, clock }: Deps,
  { projectId, cursor, limit }: { projectId?: string; cursor?: string | null; limit: number },
): Promise<Page<QueuedNotification> & { total: number }> {
  const { places } = await readQueue(db, clock.now());
  const matching = places.filter(({ notification }) => !projectId || notification.projectId === projectId);
  const start = Number(cursor ?? 0);
  const items = matching.slice(start, start + limit).map(({ notification, ...wait }) => {
    const { id, projectId, workflow, branch, reportId, sends, urgent, createdAt, severity } = notification;
    return {
      id,
      projectId,
      workflow,
      branch,
      reportId,
      sends,
      urgent,
      createdAt,
      ...describeSeverity(severity),
      ...wait,
    };
  });
  return { items, total: matching.length, nextCursor: start + limit < matching.length ? String(start + limit) : null };
}

export interface NotificationFilter {
  projectId?: string;
  reportId?: string;
  state?: NotificationState;
  dismissed?: boolean;
  cursor?: string | null;
  limit: number;
}

/** Newest first. */
export async function listNotifications(
  { db }: Deps,
  { cursor, limit, dismissed, ...filter }: NotificationFilter,
): Promise<Page<Omit<Notification, "payload">>> {
  const rows = await db.notification.findMany({
    where: {
      ...filter,
      ...(dismissed !== undefined && { dismissedAt: dismissed ? { not: null } : null }),
      ...(cursor && { id: { lt: cursor } }),
    },
    omit: { payload: true },
    orderBy: { id: "desc" },
    take: limit + 1,
  });
  const items = rows.slice(0, limit);
  return { items, nextCursor: rows.length > limit ? (items.at(-1)?.id ?? null) : null };
}

export interface GlobalUse {
  limit: number;
  /** Accepted within the hour, or in flight. */
  used: number;
  /** When the oldest accepted send leaves the hour. */
  nextReleaseAt: Date | null;
}

export async function getGlobalUse({ db, clock }: Deps): Promise<GlobalUse> {
  const { _count, _min } = await db.notification.aggregate({
    where: { OR: [{ state: "sending" }, { state: "accepted", endedAt: { gt: subHours(clock.now(), 1) } }] },
    _count: true,
    _min: { endedAt: true },
  });
  const { globalLimitPerHour: limit } = await getServerSettings(db);
  return { limit, used: _count, nextReleaseAt: _min.endedAt && addHours(_min.endedAt, 1) };
}

export interface ProjectLimits {
  cooldowns: { workflow: string; branch: string; until: Date }[];
  fixesInReview: number;
  maxFixesInReview: number;
}

export async function getProjectLimits(
  { db, clock }: Deps,
  { projectId }: { projectId: string },
): Promise<ProjectLimits> {
  const { cooldownSeconds, maxFixesInReview } = (await getConfig(db, projectId)).settings;
  const lanes = await db.notification.groupBy({
    by: ["workflow", "branch"],
    where: { projectId, state: "accepted", endedAt: { gt: subSeconds(clock.now(), cooldownSeconds) } },
    _max: { endedAt: true },
  });
  return {
    cooldowns: lanes.flatMap(({ workflow, branch, _max: { endedAt } }) =>
      endedAt ? [{ workflow, branch, until: addSeconds(endedAt, cooldownSeconds) }] : [],
    ),
    fixesInReview: await db.attempt.count({ where: { projectId, review: "open" } }),
    maxFixesInReview,
  };
}

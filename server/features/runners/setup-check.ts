import { randomUUID } from "node:crypto";
import type { CheckStep, ResolvedSettings, RunnerInput } from "@/lib/contracts/runner";
import { AppError } from "@/lib/errors";
import { type Actor, requirePermission } from "@/server/features/access";
import { budgetLeft, resolveMode } from "@/server/features/attempts";
import { getConfig } from "@/server/features/projects";
import { leaseLapsed, WORK_TOPIC } from "@/server/features/sessions";
import { type Deps, Prisma, type WorkState } from "@/server/platform";
import { withForgesRules } from "./forge-access";
import { listRunners, type RunnerStatus } from "./runners";

export interface SetupStatus {
  /** The runners that are online. */
  runners: RunnerStatus[];
  /** Sessions go to another agent server, so no runner or key is needed here. */
  externalAgentServer: boolean;
  mode: ResolvedSettings["mode"];
  budgetLeftUsd: number;
  check: { state: WorkState; requestedAt: Date; steps: CheckStep[] } | null;
}

export async function getSetupStatus(deps: Deps, { projectId }: { projectId: string }): Promise<SetupStatus> {
  const config = await getConfig(deps.db, projectId);
  const check = await deps.db.setupCheck.findUnique({ where: { projectId } });
  return {
    runners: (await listRunners(deps)).filter((runner) => runner.online),
    externalAgentServer: deps.env.AGENT_SERVER_URL !== undefined,
    mode: resolveMode(deps.env, config.settings),
    budgetLeftUsd: await budgetLeft(deps, deps.db, config),
    check: check && { state: check.state, requestedAt: check.requestedAt, steps: (check.steps ?? []) as CheckStep[] },
  };
}

/** Replaces the project's last check. A runner still busy with that one loses its lease. */
export async function requestSetupCheck(deps: Deps, actor: Actor, { projectId }: { projectId: string }): Promise<void> {
  requirePermission(actor, "admin");
  const { settings } = await getConfig(deps.db, projectId);
  if (!settings.repository) throw new AppError("bad_request", "Save a repository first.");
  const data = { id: randomUUID(), state: "queued", requestedAt: deps.clock.now(), steps: Prisma.DbNull } as const;
  await deps.db.setupCheck.upsert({ where: { projectId }, create: { projectId, ...data }, update: data });
  deps.signals.send(WORK_TOPIC);
}

export async function finishSetupCheck(deps: Deps, { lease, ...found }: RunnerInput<"finishCheck">): Promise<void> {
  const steps = await withForgesRules(deps, lease, found.steps);
  const { count } = await deps.db.setupCheck.updateMany({ where: lease, data: { state: "ended", steps } });
  if (count === 0) throw leaseLapsed();
}

import { isDeepStrictEqual } from "node:util";
import type { ProjectSettings } from "@/lib/contracts/project-settings";
import { AppError } from "@/lib/errors";
import { type Actor, recordAudit, requirePermission } from "@/server/access";
import { type Deps, lockKey, transact } from "@/server/platform";
import { ensureProject } from "./ensure-project";
import { type Config, configOf } from "./get-config";

interface ConfigChange {
  project: string;
  settings: Partial<ProjectSettings>;
  /** The version that the editor saw. Without it the change applies to whatever is there. */
  version?: number;
}

export async function updateConfig(
  deps: Deps,
  actor: Actor,
  { project, settings, version }: ConfigChange,
): Promise<Config> {
  requirePermission(actor, "admin");
  return transact(deps, async (tx) => {
    await lockKey(tx, `settings:${project}`);
    await ensureProject(deps, tx, actor, project);
    const row = await tx.project.findUniqueOrThrow({ where: { name: project } });
    const current = configOf(row);
    if (version !== undefined && version !== current.version) {
      throw new AppError("conflict", "Someone else changed these settings. Reload to see their change.");
    }
    const changed = (Object.keys(settings) as (keyof ProjectSettings)[]).filter(
      (name) => settings[name] !== undefined && !isDeepStrictEqual(settings[name], current.settings[name]),
    );
    if (changed.length === 0) return current;
    const pick = (from: Partial<ProjectSettings>): Partial<ProjectSettings> =>
      Object.fromEntries(changed.map((name) => [name, from[name]]));
    const [before, after] = [pick(current.settings), pick(settings)];
    await recordAudit(deps, tx, actor, { action: "config.updated", project, before, after });
    const data = { settings: { ...(row.settings as object), ...after }, settingsVersion: { increment: 1 } };
    return configOf(await tx.project.update({ where: { name: project }, data }));
  });
}

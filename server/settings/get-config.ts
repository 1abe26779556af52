import { DEFAULT_PROJECT_SETTINGS, type ProjectSettings } from "@/lib/contracts/project-settings";
import { AppError } from "@/lib/errors";
import { can } from "@/lib/permissions";
import { hideSecrets } from "@/lib/setting-changes";
import type { Actor } from "@/server/access";
import type { Db, Project } from "@/server/platform";

export interface Config {
  project: string;
  /** Rises with each change. */
  version: number;
  settings: ProjectSettings;
}

export function configOf(row: Project): Config {
  const settings = { ...DEFAULT_PROJECT_SETTINGS, ...(row.settings as Partial<ProjectSettings>) };
  return { project: row.name, version: row.settingsVersion, settings };
}

/** Never cached, so that a change applies at once in every process. */
export async function getConfig(db: Db, project: string): Promise<Config> {
  const row = await db.project.findUnique({ where: { name: project } });
  if (!row) throw new AppError("not_found", `There is no project named ${project}.`, "unknown_project");
  return configOf(row);
}

/** Only an admin sees a credential that is part of the repository's address. */
export async function showConfig(db: Db, actor: Actor, project: string): Promise<Config> {
  const config = await getConfig(db, project);
  return can(actor.grant, "admin") ? config : { ...config, settings: hideSecrets(config.settings) };
}

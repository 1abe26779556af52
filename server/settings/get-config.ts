import { DEFAULT_PROJECT_SETTINGS, type ProjectSettings } from "@/lib/contracts/project-settings";
import { DEFAULT_SERVER_SETTINGS, type ServerSettings } from "@/lib/contracts/server-settings";
import { AppError } from "@/lib/errors";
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

export async function getServerSettings(db: Db): Promise<ServerSettings> {
  const row = await db.serverSettings.findFirst();
  return { ...DEFAULT_SERVER_SETTINGS, ...(row?.settings as Partial<ServerSettings> | undefined) };
}

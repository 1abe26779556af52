import type { ProjectSettings } from "@/lib/contracts/project-settings";
import { AppError } from "@/lib/errors";
import type { Db } from "@/server/platform";
import { getConfig } from "@/server/settings";

export async function requireEnabled(db: Db, project: string): Promise<ProjectSettings> {
  const { settings } = await getConfig(db, project);
  if (settings.enabled) return settings;
  const message = `Claude integration is disabled for ${project}. An admin can switch it on in the project's settings.`;
  throw new AppError("conflict", message, "disabled");
}

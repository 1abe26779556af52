import { mkdir, readFile } from "node:fs/promises";
import { BUGS, createTill } from "../system/runner/till";
import type { apiClient } from "./api-client";
import { eventually } from "./regreen-process";

type Client = ReturnType<typeof apiClient>;

/** Makes a till with a bug in `root`, sets `project` up to repair it, and uploads its red report. */
export async function uploadRedTill({ api, upload }: Client, root: string, project = "default", settings = {}) {
  await mkdir(root, { recursive: true });
  const till = await createTill(root, [BUGS.total]);
  if (project !== "default") await api.projects.create.mutate({ name: project });
  await api.config.update.mutate({ project, settings: { ...till.settings, ...settings } });
  const { body } = await upload(await readFile(till.reportPath), { project, commit: till.commit });
  if (body.decision?.action !== "notify") throw new Error(`The report did not notify: ${JSON.stringify(body)}`);
  return till;
}

/** The project's attempts, once the newest has ended. */
export function endedAttempts({ api }: Client, project = "default") {
  return eventually("the attempt to end", async () => {
    const { items } = await api.remediation.list.query({ project });
    return items[0]?.completedAt ? items : null;
  });
}

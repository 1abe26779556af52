import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { childEnv, packageFile } from "@/server/system";
import { ADMIN_TOKEN, apiClient } from "../../support/api-client";

/** The built product as a user starts it, on a free port and an empty data directory. No runner unless `env` asks. */
export async function startProduct(env: Record<string, string> = {}) {
  const folder = mkdtempSync(join(tmpdir(), "regreen-e2e-"));
  const settings = childEnv({
    PORT: "0",
    REGREEN_RUNNERS: "0",
    REGREEN_LOG_LEVEL: "warn",
    REGREEN_ADMIN_TOKEN: ADMIN_TOKEN,
    REGREEN_DATA_DIR: join(folder, "data"),
    REGREEN_WORK_DIR: join(folder, "work"),
    ...env,
  });
  const child = spawn(process.execPath, [packageFile("dist", "cli.mjs"), "start"], {
    env: settings as NodeJS.ProcessEnv,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(child, "exit");
  let output = "";
  const adminLink = await new Promise<string>((resolve, reject) => {
    child.stdout.setEncoding("utf8").on("data", (text) => {
      output += text;
      const link = /one-time link: (\S+)\n/.exec(output)?.[1];
      if (link) resolve(link);
    });
    void exited.then(() => reject(new Error(`Regreen did not start:\n${output}`)));
  });
  const url = new URL(adminLink).origin;
  return {
    ...apiClient(url, settings.REGREEN_ADMIN_TOKEN),
    url,
    adminLink,
    env: settings,
    output: () => output,
    async stop() {
      child.kill("SIGTERM");
      await exited;
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

export type Product = Awaited<ReturnType<typeof startProduct>>;

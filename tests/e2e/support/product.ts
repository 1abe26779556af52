import { createStorage } from "../../support/database";
import { eventually, startProcess } from "../../support/regreen-process";

/** The built product with its pages, on a free port and an empty database. No runner unless `env` asks. */
export async function startProduct(env: Record<string, string> = {}) {
  const storage = await createStorage(null);
  const server = await startProcess({ REGREEN_LOG_LEVEL: "warn", ...storage.env, ...env }, { args: [] });
  server.child.stderr.pipe(process.stderr, { end: false });
  const adminLink = await eventually("the admin's link", () => /one-time link: (\S+)\n/.exec(server.output())?.[1]);
  return {
    ...server,
    adminLink,
    async stop() {
      await server.end();
      await storage.remove();
    },
  };
}

export type Product = Awaited<ReturnType<typeof startProduct>>;

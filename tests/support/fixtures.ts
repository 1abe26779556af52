import { test as base } from "vitest";
import { openTestDatabase, type TestDatabase } from "./database";
import { startTestServer, type TestServer, type TestServerOptions } from "./server";

interface Fixtures {
  database: TestDatabase;
  /** Starts a server on this test's empty database. Call it again for a second server, or after a stop for a restart. */
  start: (options?: TestServerOptions) => Promise<TestServer>;
  server: TestServer;
}

export const test = base.extend<Fixtures>({
  database: [
    async ({}, use) => {
      const database = await openTestDatabase();
      await use(database);
      await database.close();
    },
    { scope: "worker" },
  ],
  async start({ database }, use) {
    const servers: TestServer[] = [];
    await database.empty();
    await use(async (options) => {
      const server = await startTestServer({ ...options, database });
      servers.push(server);
      return server;
    });
    for (const server of servers) await server.stop();
  },
  server: async ({ start }, use) => use(await start()),
});

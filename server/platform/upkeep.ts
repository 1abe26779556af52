import type { Background } from "./jobs/background";
import type { Deps } from "./deps";

/** The embedded database has no autovacuum. */
async function vacuum({ db, env }: Deps): Promise<void> {
  if (env.DATABASE_URL) return;
  const tables = await db.$queryRaw<{ name: string }[]>`
    SELECT format('%I.%I', schemaname, tablename) AS name FROM pg_tables WHERE schemaname IN ('public', 'pgboss')`;
  // Table by table, so that requests get the one connection in between.
  for (const { name } of tables) await db.$executeRawUnsafe(`VACUUM (ANALYZE) ${name}`);
}

export const platformBackground: Background = {
  jobs: [],
  sweeps: [
    { name: "job-upkeep", everySeconds: 60, run: ({ jobs }) => jobs.maintain() },
    { name: "vacuum", everySeconds: 900, run: vacuum },
  ],
};

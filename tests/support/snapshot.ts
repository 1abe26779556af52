import { createHash } from "node:crypto";
import { buffer } from "node:stream/consumers";
import { connect, findSecret, openBlobStore, parseEnv } from "@/server/platform";

/** All that an installation holds, read without the backup's own code. Its embedded database must be free. */
export async function snapshot(variables: Record<string, string>) {
  const env = parseEnv(variables);
  const { pool, close } = await connect(env);
  const tables = {};
  try {
    const names = await pool.query("SELECT tablename FROM pg_tables WHERE schemaname = 'public'");
    for (const { tablename } of names.rows.filter((row) => row.tablename !== "_prisma_migrations")) {
      const { rows } = await pool.query(`SELECT * FROM "${tablename}"`);
      tables[tablename] = rows.map((row) => JSON.stringify(row)).sort();
    }
  } finally {
    await close();
  }
  const blobs = await openBlobStore(env);
  const files = {};
  for await (const { key } of blobs.list()) {
    files[key] = createHash("sha256")
      .update(await buffer(await blobs.get(key)))
      .digest("hex");
  }
  return { tables, files, secret: findSecret(env) };
}

import type pg from "pg";

/** Every table of the product, with its columns in order. Jobs are wake-ups, kept in another schema and left out. */
export async function listTables(client: pg.PoolClient): Promise<Record<string, string[]>> {
  const { rows } = await client.query<{ name: string; columns: string[] }>(`
    SELECT relname AS name, array_agg(attname::text ORDER BY attnum) AS columns
    FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid
    WHERE relnamespace = current_schema()::regnamespace AND relkind = 'r' AND relname <> '_prisma_migrations'
      AND attnum > 0 AND NOT attisdropped
      AND NOT EXISTS (SELECT FROM pg_depend WHERE objid = pg_class.oid AND deptype = 'e')
    GROUP BY relname ORDER BY relname`);
  return Object.fromEntries(rows.map(({ name, columns }) => [name, columns]));
}

export async function listAppliedMigrations(client: pg.PoolClient): Promise<string[]> {
  const ledger = await client.query("SELECT WHERE to_regclass('_prisma_migrations') IS NOT NULL");
  if (ledger.rowCount === 0) return [];
  const { rows } = await client.query<{ name: string }>("SELECT migration_name AS name FROM _prisma_migrations");
  return rows.map(({ name }) => name).sort();
}

/** Rows travel as PostgreSQL's own text, which with these settings is exact and the same in every version. */
export const PORTABLE_TEXT = `SET LOCAL DateStyle = 'ISO, YMD'; SET LOCAL IntervalStyle = postgres;
  SET LOCAL extra_float_digits = 3; SET LOCAL bytea_output = hex;
  SET LOCAL statement_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = 0`;

// A backup is a gzipped tar of, in this order: manifest.json, tables/NAME/N.json, blobs/KEY and end.json.
import { createReadStream } from "node:fs";
import { pipeline, Readable } from "node:stream";
import { json } from "node:stream/consumers";
import { createGunzip } from "node:zlib";
import { extract } from "tar-stream";
import { z } from "zod";

export const FORMAT = "regreen-backup-1";

const manifest = z.object({
  format: z.literal(FORMAT),
  migrations: z.array(z.string()),
  /** Each table's columns, in the order in which its rows hold them. */
  tables: z.record(z.string(), z.array(z.string())),
  sequences: z.record(z.string(), z.string()),
  secret: z.string().nullable(),
});
const totals = z.object({ rows: z.number(), files: z.number() });
const rows = z.array(z.string());

export type Manifest = z.infer<typeof manifest>;
export type Totals = z.infer<typeof totals>;

export type Entry =
  | { kind: "manifest"; manifest: Manifest }
  | { kind: "rows"; table: string; rows: string[] }
  | { kind: "blob"; key: string; content: Readable }
  | { kind: "end"; totals: Totals };

async function readEntry(name: string, content: Readable): Promise<Entry> {
  if (name === "manifest.json") return { kind: "manifest", manifest: manifest.parse(await json(content)) };
  if (name === "end.json") return { kind: "end", totals: totals.parse(await json(content)) };
  const table = /^tables\/(\w+)\/\d+\.json$/.exec(name)?.[1];
  if (table) return { kind: "rows", table, rows: rows.parse(await json(content)) };
  // No part of a key starts with a dot, so none leads out of the store.
  const key = /^blobs((?:\/[\w-][\w.-]*)+)$/.exec(name)?.[1]?.slice(1);
  if (key) return { kind: "blob", key, content };
  throw new Error(`it holds ${JSON.stringify(name)}`);
}

/** The reader of a blob must read its content to the end before asking for the next entry. */
export async function* readArchive(file: string): AsyncGenerator<Entry> {
  const entries = extract();
  // A failure destroys `entries`, and so reaches the loop.
  pipeline(createReadStream(file), createGunzip(), entries, () => {});
  for await (const entry of entries) yield readEntry(entry.header.name, Readable.from(entry, { objectMode: false }));
}

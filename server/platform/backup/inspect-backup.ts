import { access } from "node:fs/promises";
import { finished } from "node:stream/promises";
import { ZodError } from "zod";
import { messageOf } from "@/lib/errors";
import { type Manifest, readArchive, type Totals } from "./archive";

/** Reads a backup to its last byte, which checks gzip's checksum, and throws unless all of it is there. */
export async function inspectBackup(file: string): Promise<{ manifest: Manifest; totals: Totals }> {
  await access(file).catch((cause: unknown) => {
    throw new Error(`${file} cannot be read: ${messageOf(cause)}`, { cause });
  });
  const found = { rows: 0, files: 0 };
  let manifest: Manifest | undefined;
  let totals: Totals | undefined;
  try {
    for await (const entry of readArchive(file)) {
      if (entry.kind === "manifest") manifest = entry.manifest;
      if (entry.kind === "end") totals = entry.totals;
      if (entry.kind === "rows") found.rows += entry.rows.length;
      if (entry.kind === "blob") {
        await finished(entry.content.resume());
        found.files += 1;
      }
    }
    if (!manifest || totals?.rows !== found.rows || totals.files !== found.files) throw new Error("parts are missing");
    return { manifest, totals };
  } catch (cause) {
    const reason = cause instanceof ZodError ? "its format is unknown" : messageOf(cause);
    throw new Error(`${file} is cut short, damaged or not a Regreen backup: ${reason}.`, { cause });
  }
}

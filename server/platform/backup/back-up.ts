import { createWriteStream, existsSync, statSync } from "node:fs";
import { rename, rm } from "node:fs/promises";
import type { Socket } from "node:net";
import { dirname, resolve } from "node:path";
import type { Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import type { Logger } from "pino";
import { openBlobStore } from "../blobs/open-blob-store";
import { DirectoryInUse, visitHolder } from "../database/directory-lock";
import { connect } from "../database/open-database";
import { embeddedDirectory } from "../database/open-embedded";
import type { Env } from "../env";
import { findSecret } from "../secrets";
import type { Totals } from "./archive";
import { inspectBackup } from "./inspect-backup";
import { type BackupSource, writeBackup } from "./write-backup";

const REQUEST = "backup";
const STALLED_MS = 60_000;

/** Only the server may open the embedded database, so it writes the backup for whoever can reach into its directory. */
export function answerBackupRequest(source: BackupSource, log: Logger, socket: Socket): void {
  // A reader that has stopped must not keep the database's one connection.
  socket.setTimeout(STALLED_MS, () => socket.destroy());
  socket.once("data", (request) => {
    if (request.toString() !== REQUEST) return void socket.destroy();
    writeBackup(source, socket).catch((error: unknown) => log.error({ err: error }, "backup failed"));
  });
}

async function writeDirectly(env: Env, destination: () => Writable): Promise<void> {
  if (!env.DATABASE_URL && !existsSync(embeddedDirectory(env.REGREEN_DATA_DIR))) {
    throw new Error(
      `There is no database in ${env.REGREEN_DATA_DIR}. Set REGREEN_DATA_DIR or DATABASE_URL as the server has it.`,
    );
  }
  const secret = findSecret(env);
  // Otherwise the attachments would be silently left out.
  if (!env.REGREEN_S3_BUCKET && !(secret && existsSync(env.REGREEN_DATA_DIR))) {
    throw new Error(`REGREEN_DATA_DIR: no server has run on ${env.REGREEN_DATA_DIR}. Set it as the server has it.`);
  }
  const blobs = await openBlobStore(env);
  const { pool, close } = await connect(env).catch((cause: unknown) => {
    if (!(cause instanceof DirectoryInUse)) throw cause;
    throw new Error("A server is using the embedded database and cannot be reached from here. Stop it first.", {
      cause,
    });
  });
  await writeBackup({ pool, blobs, secret }, destination()).finally(close);
}

/** `file` appears only once it is whole and has been read back. */
export async function backUp(env: Env, file: string): Promise<Totals> {
  const folder = dirname(resolve(file));
  if (!existsSync(folder)) throw new Error(`There is no folder ${folder} to write the backup to.`);
  if (statSync(file, { throwIfNoEntry: false })?.isFile() === false) throw new Error(`${file} is not a file.`);
  const draft = `${file}.${process.pid}.part`;
  const destination = (): Writable => createWriteStream(draft, { mode: 0o600, flush: true });
  try {
    const server = env.DATABASE_URL ? null : await visitHolder(env.REGREEN_DATA_DIR);
    server?.write(REQUEST);
    await (server ? pipeline(server, destination()) : writeDirectly(env, destination));
    const { totals } = await inspectBackup(draft).catch((cause: unknown) => {
      if (!server) throw cause;
      throw new Error("The running server did not finish the backup. See its log, or try again once it is ready.", {
        cause,
      });
    });
    await rename(draft, file);
    return totals;
  } finally {
    await rm(draft, { force: true });
  }
}

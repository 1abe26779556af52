// PGlite would let a second process open the same files, and lose rows.
//
// Whoever wants the directory puts a claim in it, then looks at the other claims, and withdraws if one is alive. So of
// two that come together at least one sees the other. A claim listens on a socket, which lets the kernel tell a killed
// holder from a stalled one, at once and across containers. A claim without one, or from another machine, is judged
// by its heartbeat.
import { createHash, randomBytes, randomInt } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import type { Socket } from "node:net";
import { hostname } from "node:os";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { type Sockets, socketsIn } from "./claim-socket";

const HEARTBEAT_MS = 1000;
const STALE_MS = 15_000;
/** Time for the last holder to finish closing, and for claims that came together to take turns. */
const PATIENCE_MS = 2000;
const BOOT_ID = "/proc/sys/kernel/random/boot_id";

export class DirectoryInUse extends Error {}

export interface DirectoryLock {
  /** Takes the connections that `visitHolder` makes. */
  onVisit(listener: (socket: Socket) => void): void;
  release(): void;
}

const claimsFolder = (dataDir: string): string => join(dataDir, "claims");
const claimsIn = (folder: string): string[] => readdirSync(folder).filter((name) => /^\w+-\w+$/.test(name));

function machineId(): string {
  const identity = existsSync(BOOT_ID) ? readFileSync(BOOT_ID, "utf8") : hostname();
  return createHash("sha256").update(identity).digest("hex").slice(0, 8);
}

async function stateOf(folder: string, sockets: Sockets, name: string): Promise<"alive" | "beating" | "dead"> {
  const answer = await sockets.dial(name);
  if (typeof answer !== "string") {
    answer.destroy();
    return "alive";
  }
  if (answer === "refused" && name.startsWith(machineId())) return "dead";
  const lastBeat = statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return Date.now() - lastBeat > STALE_MS ? "dead" : "beating";
}

function remove(folder: string, name: string): void {
  for (const file of [name, `${name}.sock`]) rmSync(join(folder, file), { force: true });
}

async function claim(folder: string, sockets: Sockets): Promise<DirectoryLock & { name: string }> {
  const name = `${machineId()}-${randomBytes(6).toString("hex")}`;
  let visit = (socket: Socket): void => void socket.destroy();
  // The socket comes first, so that a claim is never seen before it answers.
  const stopListening = await sockets.listen(name, (socket) => visit(socket));
  const file = join(folder, name);
  writeFileSync(file, `${hostname()} ${process.pid}\n`);
  const heartbeat = setInterval(() => {
    try {
      utimesSync(file, new Date(), new Date());
    } catch (cause) {
      // Uncaught on purpose: this process must not write to the database again.
      if (!existsSync(file)) throw new Error(`REGREEN_DATA_DIR: ${file} was removed while in use.`, { cause });
    }
  }, HEARTBEAT_MS).unref();
  return {
    name,
    onVisit: (listener) => void (visit = listener),
    release() {
      clearInterval(heartbeat);
      remove(folder, name);
      stopListening?.();
    },
  };
}

export async function lockDirectory(dataDir: string): Promise<DirectoryLock> {
  const folder = claimsFolder(dataDir);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const sockets = socketsIn(folder);
  const began = Date.now();
  for (let tries = 1; ; tries += 1) {
    const own = await claim(folder, sockets);
    const others = claimsIn(folder).filter((name) => name !== own.name);
    const states = await Promise.all(others.map((name) => stateOf(folder, sockets, name)));
    if (states.every((state) => state === "dead")) {
      for (const name of others) remove(folder, name);
      return { onVisit: own.onVisit, release: () => (own.release(), sockets.close()) };
    }
    own.release();
    if (tries > 5 && Date.now() - began > PATIENCE_MS + (states.includes("alive") ? 0 : STALE_MS)) {
      sockets.close();
      throw new DirectoryInUse(
        `REGREEN_DATA_DIR: another Regreen is using ${dataDir}. Stop it, or choose another directory.`,
      );
    }
    await delay(randomInt(20, 200));
  }
}

/** A connection to the process that holds the directory. Null if there is none, or it cannot be reached. */
export async function visitHolder(dataDir: string): Promise<Socket | null> {
  const folder = claimsFolder(dataDir);
  if (!existsSync(folder)) return null;
  const sockets = socketsIn(folder);
  try {
    for (const name of claimsIn(folder)) {
      const answer = await sockets.dial(name);
      if (typeof answer !== "string") return answer;
    }
    return null;
  } finally {
    sockets.close();
  }
}

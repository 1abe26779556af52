import { createHash, randomBytes } from "node:crypto";
import { existsSync, linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Env } from "./env";

export interface Secrets {
  /** Encrypts login cookies. Servers that share a database must share it. */
  auth: string;
  /** Bearer tokens of this process's own notifier and runners. They end with the process. */
  notifierToken: string;
  runnerToken: string;
}

export function newSecret(): string {
  return randomBytes(32).toString("base64url");
}

/** For secrets made by `newSecret`, which are too long to guess. Passwords need a slow hash. */
export function hashSecret(secret: string): string {
  return createHash("sha256").update(secret).digest("hex");
}

function storedSecret(dataDir: string): string {
  const file = join(dataDir, "secret");
  if (!existsSync(file)) {
    const draft = `${file}.${process.pid}`;
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
    writeFileSync(draft, newSecret(), { mode: 0o600 });
    try {
      // Unlike a rename, a link fails if a server that starts at the same moment was first.
      linkSync(draft, file);
    } catch (error) {
      if (!existsSync(file)) throw error;
    } finally {
      rmSync(draft);
    }
  }
  return readFileSync(file, "utf8").trim();
}

export function loadSecrets(env: Env): Secrets {
  return {
    auth: env.REGREEN_SECRET ?? storedSecret(env.REGREEN_DATA_DIR),
    notifierToken: newSecret(),
    runnerToken: newSecret(),
  };
}

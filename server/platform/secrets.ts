import { createHash, randomBytes, randomUUID } from "node:crypto";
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

const secretFile = (dataDir: string): string => join(dataDir, "secret");
const readSecret = (dataDir: string): string => readFileSync(secretFile(dataDir), "utf8").trim();

export function findSecret({ REGREEN_SECRET, REGREEN_DATA_DIR }: Env): string | null {
  return REGREEN_SECRET ?? (existsSync(secretFile(REGREEN_DATA_DIR)) ? readSecret(REGREEN_DATA_DIR) : null);
}

/** Gives the secret that the directory holds afterwards, which is another if it already had one. */
export function storeSecret(dataDir: string, secret: string): string {
  const file = secretFile(dataDir);
  const draft = `${file}.${randomUUID()}`;
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  writeFileSync(draft, secret, { mode: 0o600, flush: true });
  try {
    // Unlike a rename, a link fails if a server that starts at the same moment was first.
    linkSync(draft, file);
  } catch (error) {
    if (!existsSync(file)) throw error;
  } finally {
    rmSync(draft);
  }
  return readSecret(dataDir);
}

export function loadSecrets(env: Env): Secrets {
  return {
    auth: findSecret(env) ?? storeSecret(env.REGREEN_DATA_DIR, newSecret()),
    notifierToken: newSecret(),
    runnerToken: newSecret(),
  };
}

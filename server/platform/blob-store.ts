import { randomUUID } from "node:crypto";
import { mkdir, open, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Readable } from "node:stream";

/** Keys are made by Regreen, never by users, and are relative paths. */
export interface BlobStore {
  put(key: string, content: Uint8Array | Readable): Promise<void>;
  get(key: string): Promise<Readable | null>;
  delete(key: string): Promise<void>;
}

export function diskBlobStore(directory: string): BlobStore {
  return {
    async put(key, content) {
      const path = join(directory, key);
      const draft = `${path}.${randomUUID()}.part`;
      await mkdir(dirname(path), { recursive: true });
      try {
        await writeFile(draft, content);
        await rename(draft, path);
      } finally {
        await rm(draft, { force: true });
      }
    },
    async get(key) {
      try {
        return (await open(join(directory, key))).createReadStream();
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code === "ENOENT") return null;
        throw error;
      }
    },
    delete: (key) => rm(join(directory, key), { force: true }),
  };
}

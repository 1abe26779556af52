import { randomUUID } from "node:crypto";
import { existsSync, statSync } from "node:fs";
import { mkdir, open, readdir, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join, posix } from "node:path";
import type { BlobEntry, BlobStore } from "./blob-store";

const DRAFT = ".part";

async function* listFolder(directory: string, folder: string): AsyncGenerator<BlobEntry> {
  for (const name of await readdir(join(directory, folder))) {
    // Such as .DS_Store. No part of a key starts with a dot.
    if (name.startsWith(".")) continue;
    const key = posix.join(folder, name);
    const stats = statSync(join(directory, key), { throwIfNoEntry: false });
    if (stats?.isDirectory()) yield* listFolder(directory, key);
    else if (stats && !name.endsWith(DRAFT)) yield { key, size: stats.size };
  }
}

export function diskBlobStore(directory: string): BlobStore {
  return {
    async put(key, content) {
      const path = join(directory, key);
      const draft = `${path}.${randomUUID()}${DRAFT}`;
      await mkdir(dirname(path), { recursive: true });
      try {
        await writeFile(draft, content, { flush: true });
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
    async *list() {
      if (existsSync(directory)) yield* listFolder(directory, "");
    },
  };
}

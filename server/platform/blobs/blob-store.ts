import type { Readable } from "node:stream";

export interface BlobEntry {
  key: string;
  size: number;
}

/** Keys are made by Regreen, never by users, and are relative paths. */
export interface BlobStore {
  put(key: string, content: Uint8Array | Readable): Promise<void>;
  get(key: string): Promise<Readable | null>;
  delete(key: string): Promise<void>;
  list(): AsyncIterable<BlobEntry>;
}

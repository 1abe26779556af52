import { createWriteStream, mkdtempSync, openAsBlob } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import type { ReadableStream } from "node:stream/web";
import { AwsClient } from "aws4fetch";
import { SaxesParser } from "saxes";
import { messageOf } from "@/lib/errors";
import type { BlobEntry, BlobStore } from "./blob-store";

export interface S3Settings {
  bucketUrl: string;
  /** Ends with a slash. */
  prefix: string;
  region: string;
  accessKeyId: string;
  secretAccessKey: string;
}

function readListing(xml: string): { objects: BlobEntry[]; next: string | undefined } {
  const objects: BlobEntry[] = [];
  const latest = new Map<string, string>();
  const parser = new SaxesParser();
  let text = "";
  parser.on("opentag", () => (text = ""));
  parser.on("text", (more) => (text += more));
  parser.on("closetag", ({ name }) => {
    latest.set(name, text);
    if (name === "Contents") objects.push({ key: latest.get("Key") ?? "", size: Number(latest.get("Size")) });
  });
  parser.write(xml).close();
  return { objects, next: latest.get("IsTruncated") === "true" ? latest.get("NextContinuationToken") : undefined };
}

export function s3BlobStore({ bucketUrl, prefix, ...account }: S3Settings): BlobStore {
  const client = new AwsClient({ ...account, service: "s3", retries: 3 });
  const pathOf = (key: string): string => (prefix + key).split("/").map(encodeURIComponent).join("/");

  /** Null if there is no such object. */
  async function call(method: string, path: string, body?: Blob): Promise<Response | null> {
    const response = await client.fetch(`${bucketUrl}/${path}`, { method, body }).catch((error: Error) => {
      throw new Error(`S3 did not answer: ${messageOf(error.cause ?? error)}`, { cause: error });
    });
    if (response.ok) return response;
    const code = /<Code>(\w+)<\/Code>/.exec(await response.text())?.[1] ?? response.statusText;
    if (code === "NoSuchKey") return null;
    throw new Error(`S3 answered ${method} with ${response.status} ${code}`);
  }

  async function upload(key: string, body: Blob): Promise<void> {
    await (await call("PUT", pathOf(key), body))?.arrayBuffer();
  }

  return {
    async put(key, content) {
      if (!(content instanceof Readable)) return upload(key, new Blob([content as Uint8Array<ArrayBuffer>]));
      // S3 wants the length first, and a retry wants the bytes again. Nothing is awaited before the stream is
      // listened to, or its failure would go unheard and end the process.
      const folder = mkdtempSync(join(tmpdir(), "regreen-s3-"));
      try {
        await pipeline(content, createWriteStream(join(folder, "content")));
        await upload(key, await openAsBlob(join(folder, "content")));
      } finally {
        await rm(folder, { recursive: true, force: true });
      }
    },
    async get(key) {
      const body = (await call("GET", pathOf(key)))?.body;
      return body ? Readable.fromWeb(body as ReadableStream) : null;
    },
    async delete(key) {
      await (await call("DELETE", pathOf(key)))?.arrayBuffer();
    },
    async *list() {
      let token: string | undefined;
      do {
        const query = new URLSearchParams({ "list-type": "2", prefix, ...(token && { "continuation-token": token }) });
        const { objects, next } = readListing((await (await call("GET", `?${query}`))?.text()) ?? "");
        // Consoles make an empty object to stand for a folder.
        const files = objects.filter(({ key }) => !key.endsWith("/"));
        yield* files.map(({ key, size }) => ({ key: key.slice(prefix.length), size }));
        token = next;
      } while (token);
    },
  };
}

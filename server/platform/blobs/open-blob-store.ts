import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { messageOf } from "@/lib/errors";
import type { Env } from "../env";
import type { BlobStore } from "./blob-store";
import { diskBlobStore } from "./disk";
import { s3BlobStore } from "./s3";

/** The bucket, once it has taken a write and shown that a missing object can be told; else the data directory. */
export async function openBlobStore(env: Env): Promise<BlobStore> {
  const { REGREEN_S3_BUCKET: bucket, REGREEN_S3_REGION: region, REGREEN_S3_ENDPOINT: endpoint } = env;
  if (!bucket) return diskBlobStore(join(env.REGREEN_DATA_DIR, "blobs"));
  const bucketUrl = `${endpoint ?? `https://s3.${region}.amazonaws.com`}/${bucket}`;
  const store = s3BlobStore({
    bucketUrl,
    region,
    prefix: `${env.REGREEN_S3_PREFIX}/`,
    accessKeyId: env.REGREEN_S3_ACCESS_KEY_ID ?? "",
    secretAccessKey: env.REGREEN_S3_SECRET_ACCESS_KEY ?? "",
  });
  const probe = `probe-${randomUUID()}`;
  try {
    await store.put(probe, Buffer.from("Regreen checks that it can write here."));
    await store.delete(probe);
    (await store.get(probe))?.destroy();
  } catch (cause) {
    throw new Error(`${blame(messageOf(cause))}: cannot use ${bucketUrl}: ${messageOf(cause)}`, { cause });
  }
  return store;
}

function blame(reason: string): keyof Env {
  if (/did not answer/.test(reason)) return "REGREEN_S3_ENDPOINT";
  if (/InvalidAccessKeyId|AccessDenied/.test(reason)) return "REGREEN_S3_ACCESS_KEY_ID";
  if (/SignatureDoesNotMatch/.test(reason)) return "REGREEN_S3_SECRET_ACCESS_KEY";
  if (/AuthorizationHeaderMalformed|PermanentRedirect/.test(reason)) return "REGREEN_S3_REGION";
  return "REGREEN_S3_BUCKET";
}

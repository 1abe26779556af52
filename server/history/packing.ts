import { promisify } from "node:util";
import { deflateRaw, inflateRawSync } from "node:zlib";

const deflate = promisify(deflateRaw);

export type Packed = Uint8Array<ArrayBuffer>;

/** Nearly all values repeat the one before, so they shrink to a fraction of a bit each. */
export async function packIntegers(values: Uint32Array): Promise<Packed> {
  return new Uint8Array(await deflate(values));
}

export function unpackIntegers(packed: Uint8Array): Uint32Array {
  // Copied, because a pooled buffer may start at an offset that is no multiple of four.
  return new Uint32Array(new Uint8Array(inflateRawSync(packed, { chunkSize: 64 * 1024 })).buffer);
}

import { move, transferableSymbol, valueSymbol } from "piscina";
import { AppError } from "@/lib/errors";
import { digest, type DigestTask, type PackedDigest } from "./digest";
import { signFailures, type SignTask } from "./digest-failures";

/** A thrown error would lose its class on the way out of the thread. */
export type DigestAnswer = { digest: PackedDigest } | { refusal: Pick<AppError, "kind" | "message" | "code"> };

function handOver(digest: PackedDigest): DigestAnswer {
  const buffers = [...digest.failureBatches, ...digest.names.batches.map(({ keys }) => keys)].map(
    ({ buffer }) => buffer,
  );
  return move({ [transferableSymbol]: buffers, [valueSymbol]: { digest } }) as unknown as DigestAnswer;
}

export default async function answer(task: DigestTask): Promise<DigestAnswer> {
  try {
    return handOver(await digest(task));
  } catch (error) {
    if (!(error instanceof AppError)) throw error;
    return { refusal: { kind: error.kind, message: error.message, code: error.code } };
  }
}

export const sign = (task: SignTask): unknown => move(signFailures(task));

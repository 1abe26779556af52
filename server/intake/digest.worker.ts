import { AppError } from "@/lib/errors";
import { type Digest, digest, type DigestTask } from "./digest";

/** A thrown error would lose its class on the way out of the thread. */
export type DigestAnswer = { digest: Digest } | { refusal: Pick<AppError, "kind" | "message" | "code"> };

export default async function answer(task: DigestTask): Promise<DigestAnswer> {
  try {
    return { digest: await digest(task) };
  } catch (error) {
    if (!(error instanceof AppError)) throw error;
    return { refusal: { kind: error.kind, message: error.message, code: error.code } };
  }
}

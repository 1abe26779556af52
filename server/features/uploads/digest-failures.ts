// Masking and signing is most of the work on a failure. The reading thread does it a batch at a time, while the last is stored.
import { deserialize, serialize } from "node:v8";
import { errorLine } from "@/lib/format";
import { clip, storable } from "@/lib/text";
import {
  type Attachment,
  readError,
  releasedSignatureOf,
  stripColours,
  type TestError,
  type TestResult,
} from "@/readers";
import { createMasker } from "@/readers/masking";
import type { Signing } from "@/server/features/tests";

const SUMMARY_LENGTH = 300;
const BATCH = { failures: 1000, characters: 4_000_000 };
/** The order of files is a hint for a rare flake, which a run with more failures than this is not about. */
const ORDER_KEPT = { failures: 100, files: 12 };

export interface DigestedFailure {
  /** Its index among the results. */
  position: number;
  /** The index of one result in each of the files that ran just before it, the latest first. */
  before?: number[];
  /** Its test's key, with secrets masked. */
  shownKey: string;
  passedOnRetry: boolean;
  signature: string;
  signing: Signing;
  /** The error's first line. */
  summary: string;
  message: string;
  stack: string | null;
  snippet: string | null;
  line: number | null;
  durationMs: number;
  retries: number;
  attachments: Attachment[];
}

type Read = Pick<
  DigestedFailure,
  "position" | "before" | "shownKey" | "passedOnRetry" | "line" | "durationMs" | "retries" | "attachments"
> & { error: TestError };

/** pytest names a class after its module, where other frameworks name a file. */
const fileOf = (result?: TestResult): string | undefined => result?.file.replace(/(\.[A-Z]\w*)+$/, "");

/** Reports list their files in about the order in which they ran. */
function filesBefore(results: TestResult[], position: number): number[] {
  const seen = new Set([fileOf(results[position])]);
  const found: number[] = [];
  for (let index = position - 1; index >= 0 && found.length < ORDER_KEPT.files; index--) {
    const result = results[index];
    if (!result || result.outcome === "skipped" || seen.has(result.file)) continue;
    const file = fileOf(result);
    if (!seen.has(file)) found.push(index);
    seen.add(file).add(result.file);
  }
  return found;
}

/** Serialized, and not yet masked. */
export function packFailures(results: TestResult[], shownKeyOf: (test: TestResult) => string): Uint8Array[] {
  const batches: Uint8Array[] = [];
  let [batch, characters]: [Read[], number] = [[], 0];
  let failures = 0;
  results.forEach((result, position) => {
    const { error, outcome, line, durationMs, retries, attachments } = result;
    if (!error) return;
    const [shownKey, passedOnRetry] = [shownKeyOf(result), outcome === "flaky"];
    const before = failures++ < ORDER_KEPT.failures ? filesBefore(results, position) : undefined;
    batch.push({ position, before, shownKey, passedOnRetry, line, durationMs, retries, attachments, error });
    characters += error.message.length + (error.stack?.length ?? 0) + (error.snippet?.length ?? 0);
    if (batch.length < BATCH.failures && characters < BATCH.characters) return;
    batches.push(serialize(batch));
    [batch, characters] = [[], 0];
  });
  return batch.length > 0 ? [...batches, serialize(batch)] : batches;
}

export interface SignTask {
  batch: Uint8Array;
  maskPatterns: string[];
}

/** Gives a serialized `DigestedFailure[]`. */
export function signFailures({ batch, maskPatterns }: SignTask): Uint8Array {
  const { across } = createMasker({ patterns: maskPatterns });
  const failures = (deserialize(batch) as Read[]).map((read): DigestedFailure => {
    const { position, before, shownKey, passedOnRetry, line, durationMs, retries, attachments, error } = read;
    const hide = across([error.message, error.stack, error.snippet]);
    const message = hide(error.message);
    // Signed unmasked, as the proof signs its own runs. The hash gives no secret away.
    const { hash: signature, text, withinTest, isPlaced } = readError(error);
    return {
      position,
      before,
      shownKey,
      passedOnRetry,
      line,
      durationMs,
      retries,
      attachments,
      signature,
      signing: { text, withinTest, isPlaced, released: releasedSignatureOf(error) },
      message: storable(message),
      summary: storable(clip(errorLine(stripColours(message)), SUMMARY_LENGTH, { mark: "" })),
      stack: error.stack && storable(hide(error.stack)),
      snippet: error.snippet && storable(hide(error.snippet)),
    };
  });
  return serialize(failures);
}

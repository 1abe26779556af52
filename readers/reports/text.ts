import { createHash } from "node:crypto";
import { LOAD_TITLE } from "@/lib/steps";
import { storable } from "@/lib/text";
import type { TestError, TestResult } from "./results";

/* eslint-disable no-control-regex */
// Not util.stripVTControlCharacters: its pattern differs between Node versions, and signatures must not.
const COLOUR = /\x1b\[[0-9;:?]{0,64}[@-~]|\x1b\][^\x07\x1b]{0,2048}(?:\x07|\x1b\\)/g;
const CONTROLS = /[\x00-\x1f\x7f\xa0]+/g;
const NEEDS_CLEANING = /[\u0300-\u036f\x00-\x1f\x7f\xa0\u1100-\u11ff\ud800-\udfff]|[\u3099-\u309a]/;
/* eslint-enable no-control-regex */

export const MAX_MESSAGE_BYTES = 64 * 1024;
const MAX_NAME_LENGTH = 1000;
const CUT_NOTE = `\n… [cut at ${MAX_MESSAGE_BYTES / 1024} KB]`;

export function stripColours(text: string): string {
  return text.includes("\x1b") ? text.replace(COLOUR, "") : text;
}

/** A slice keeps alive the whole string it was cut from. Joining and slicing again makes V8 copy it. */
export function detached(text: string): string {
  return ` ${text}`.slice(1);
}

/** `storable` would put a mark in its place, and the stored test keys and signatures were made without one. */
export function withoutNul(text: string): string {
  return text.replaceAll("\0", "");
}

/** One plain line. A very long name ends in a hash of the whole, so that it stays distinct. */
export function cleanName(name: string): string {
  const clean = NEEDS_CLEANING.test(name)
    ? storable(withoutNul(stripColours(name)))
        .replace(CONTROLS, " ")
        .normalize()
        .trim()
    : name.trim();
  if (clean.length <= MAX_NAME_LENGTH) return clean;
  const hash = createHash("sha256").update(clean).digest("hex").slice(0, 8);
  return `${clean.slice(0, MAX_NAME_LENGTH - 10).toWellFormed()}… ${hash}`;
}

export function cleanMessage(message: string): string {
  const text = withoutNul(message.slice(0, 2 * MAX_MESSAGE_BYTES)).replaceAll("\r\n", "\n");
  const bytes = Buffer.from(text);
  if (bytes.length <= MAX_MESSAGE_BYTES && message.length <= 2 * MAX_MESSAGE_BYTES) return bytes.toString().trimEnd();
  // Decoding as a stream leaves out a character that the cut has split.
  const kept = bytes.subarray(0, MAX_MESSAGE_BYTES - Buffer.byteLength(CUT_NOTE));
  return new TextDecoder().decode(kept, { stream: true }) + CUT_NOTE;
}

const FRAME = new RegExp(
  [
    // JavaScript, Java and .NET. A sentence that starts with "at" ends in none of these ways.
    String.raw`^at (?:.*(?:\)|:\d+|:line \d+|<anonymous>|\.(?:jar|java)[^ ]*\])(?: \{)?|\S+)$`,
    String.raw`^❯ .*:\d+$`,
    String.raw`^\.\.\. \d+ (?:more|common frames omitted)$`,
    String.raw`^File ".*", line \d+`,
    String.raw`^(?:# )?\S+\.\w+:\d+(?::\d+)?(?::in .*)?$`,
  ].join("|"),
);
const SNIPPET = /^(?:> *)?\d+ ?\|(?:\s|$)|^\|\s*\^*$/;
/** Longer lines are data, never a frame, and are not worth a pattern's time. */
const MAX_CODE_LINE = 1000;

/** Takes a line that is trimmed and free of colour codes. */
export function kindOfLine(line: string): "frame" | "snippet" | "message" {
  if (line.length > MAX_CODE_LINE) return "message";
  return FRAME.test(line) ? "frame" : SNIPPET.test(line) ? "snippet" : "message";
}

/** Takes apart an error that was printed as one text: message, source excerpt and stack frames. */
export function splitErrorText(text: string): TestError {
  const parts = { frame: [] as string[], snippet: [] as string[], message: [] as string[] };
  for (const line of text.slice(0, 4 * MAX_MESSAGE_BYTES).split(/\r?\n/)) {
    parts[kindOfLine(stripColours(line).trim())].push(line);
  }
  const message = parts.message.join("\n").replace(/\n{3,}/g, "\n\n");
  return {
    message: message.trim() || text.trim(),
    stack: parts.frame.length > 0 ? text : null,
    snippet: parts.snippet.join("\n") || null,
    step: null,
  };
}

export function loadFailure(file: string, text: string): TestResult {
  const error = splitErrorText(text.replace(/^\s*(?:● )?Test suite failed to run\s*/, ""));
  const run = { line: null, durationMs: 0, retries: 0, attachments: [] };
  return { file, titlePath: [LOAD_TITLE], variant: "", outcome: "failed", error, ...run };
}

export function plainError(message: string): TestError {
  return { message, stack: null, snippet: null, step: null };
}

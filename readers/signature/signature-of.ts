import { hash as hashText } from "node:crypto";
import { LRUCache } from "lru-cache";
import { storable } from "@/lib/text";
import type { TestError } from "../reports/results";
import { detached, kindOfLine, MAX_MESSAGE_BYTES, stripColours, withoutNul } from "../reports/text";
import { maskVolatile } from "./mask-volatile";
import { isBare, maskLine, refineLines } from "./refine";
import { piecesOf } from "./variation";

const MAX_LINES = 60;
const MAX_LINE_LENGTH = 2000;

const LOG_START = /^(?:Call log:|Browser logs:|=+ logs =+)$/;
/** The one entry of a call log that names what was awaited. The rest tell how often, and what was seen meanwhile. */
const LOG_SUBJECT = /^(?:- )?(?:\d+ × )?((?:waiting for|navigating to|→) .*)/;
const NOISE = new RegExp(
  [
    String.raw`^[-=─_~^ ]*$`,
    String.raw`^\d+\) <.* aka `,
    // The test's own name, as PHPUnit and Go print it.
    String.raw`^[\w\\]+Test::\w+(?: with data set .*)?$|^=== (?:RUN|PAUSE|CONT|NAME) |^--- FAIL: `,
    String.raw`^(?:@@ .* @@|[-+] (?:Expected|Received)(?: +[-+] \d+)?)$`,
    String.raw`^(?:Timeout: +\d+ms$|Error Context: |attachment #\d|(?:Expected|Received|Previous|Diff): .*\.png$)`,
    String.raw`^(?:If this is a long-running test|Add a timeout value to this test|note: run with .RUST_BACKTRACE)`,
    String.raw`^(?:Build info|System info|Driver info|Capabilities|Session ID|\(Session info)\b`,
  ].join("|"),
);
/** Vitest adds a diff to this line in JUnit but not in JSON. */
const CHAI_HEADLINE = /^AssertionError: expected .* to /;

export function linesOf(text: string): string[] {
  return stripColours(text.slice(0, MAX_MESSAGE_BYTES))
    .split(/\r\n?|\n/)
    .map((line) => line.trim().slice(0, MAX_LINE_LENGTH));
}

/** The lines of a message that say what went wrong, each once: no frames, excerpts, logs or advice. */
function essentialLines(lines: string[]): string[] {
  const kept = new Set<string>();
  let log: "outside" | "before subject" | "after subject" = "outside";
  for (const line of lines) {
    if (kept.size === 0 && CHAI_HEADLINE.test(line)) return [line];
    if (kept.size >= MAX_LINES) break;
    if (LOG_START.test(line)) log = "before subject";
    else if (line === "") log = "outside";
    else if (log === "before subject") {
      const subject = LOG_SUBJECT.exec(line)?.[1];
      if (subject) {
        kept.add(subject);
        log = "after subject";
      }
    } else if (log === "outside" && !NOISE.test(line) && kindOfLine(line) === "message") {
      kept.add(line.replace(/\s+/g, " "));
    }
  }
  return [...kept];
}

const LIBRARY_FRAME =
  /node_modules|site-packages|[( ]node:|internal\/|\(<anonymous>\)|^at (?:java|jdk|sun|junit|org\.(?:junit|opentest4j|testng|hamcrest|assertj|awaitility)|System|Xunit|NUnit)\./;

/** The marked line of a Playwright, Jest or pytest excerpt, without its number. */
function failingCode(lines: string[]): string | undefined {
  return lines.find((line) => line.startsWith("> "))?.replace(/^> +(?:\d+ ?\| *)?/, "");
}

/** The function and file name of the innermost frame in the project's own code. */
function failingFrame(lines: string[]): string | undefined {
  const frames = lines.filter((line) => kindOfLine(line) === "frame" && !LIBRARY_FRAME.test(line));
  const python = /([^/\\"]+)", line \d+(?:, in (\S+))?/.exec(frames.findLast((line) => line.startsWith("File ")) ?? "");
  if (python) return [python[2], python[1]].filter(Boolean).join(" ");
  const frame = frames[0]?.replace(/^(?:at|❯|#) (?:async )?/, "");
  if (!frame) return undefined;
  const file = frame
    .split(/[/\\( ]/)
    .at(-1)
    ?.replace(/[:)].*/, "");
  const caller = /^([\w$.<>]+)[ (]/.exec(frame)?.[1]?.replace(/\$\d+/g, "");
  return caller && !/^Object\.|anonymous/.test(caller) ? `${caller} ${file}` : file;
}

/** Where a test failed, in terms that survive a change of line numbers: its step, and the code or else the frame. */
export function failingPlace({ message, stack, snippet, step, test }: Partial<TestError>): string[] {
  const lines = [snippet, stack, message].flatMap((text) => linesOf(text ?? ""));
  const code = failingCode(lines) ?? (step ? undefined : failingFrame(lines));
  const parts = step || code ? [step, code] : [test];
  return parts.flatMap((part) => (part ? [part.slice(0, 1000)] : []));
}

export type Signature = { hash: string; text: string };

const MAX_KEPT_LINE_LENGTH = 1000;

const TIME_OUT = /time[ -]?out|timed out/i;
/** A quoted string, a call with arguments or a selector says what was being waited for. */
const NAMES_A_SUBJECT = /^waiting for |^Locator: |["'`](?!(?:before|after)(?:Each|All)")[^"'`]+["'`]/;
/** Mocha's advice after any time-out, with quotes that name no subject. */
const ADVICE = / For async tests and hooks, .*/;
const SAYS_NOTHING = new RegExp(
  `^(?:[\\w.$]*(?:Error|Exception|Failure):? ?)?(?:${[
    "",
    "(?:test |assertion )?fail(?:ed|ure)\\.?",
    "The report gives no error message\\.",
    "Expected to fail, but passed\\.",
    "assert (?:False|None)|False is not true|Failed asserting that false is true\\.",
    "expect\\([\\w.]+(?:\\(\\))?\\)\\.[\\w.]+\\(\\w*\\)(?: // .*| failed)?",
    "(?:Expected|Received|Actual|But was): (?:not )?(?:true|false|null|undefined)",
    "Assert\\.\\w+(?:\\(\\) Failure| failed\\.)",
    "Object reference not set to an instance of an object\\.",
    "(?:Expected|Received) number of calls: (?:>= )?\\d+",
    "expected:? [<[]?(?:true|false|null|undefined)\\b.*",
    "expected .*….*",
    "(?:\\w+\\.\\w+: )?(?:Target page, context or browser has been closed|Target closed|Test ended\\.)",
    "exited with error code \\d+",
  ].join("|")})$`,
  "i",
);

/** Whether unrelated failures could well have this very message. */
function isGeneric(lines: string[]): boolean {
  return lines.every(
    (line) => SAYS_NOTHING.test(line) || (TIME_OUT.test(line) && !NAMES_A_SUBJECT.test(line.replace(ADVICE, ""))),
  );
}

type Reported = Partial<TestError> | null;

const hashOf = (text: string): string => hashText("sha256", text).slice(0, 16);
const messageLines = (error: Reported): string[] => linesOf(error?.message || error?.stack || "");

/** When many tests fail, they mostly fail with the same lines. */
function remembering(mask: (line: string) => string): (line: string) => string {
  const known = new LRUCache<string, string>({ max: 500, memoMethod: (line) => mask(line) });
  return (line) => known.memo(detached(line));
}
const [maskedAsReleased, masked] = [remembering(maskVolatile), remembering(maskLine)];

function sign(lines: string[], place: string[]): Signature {
  const all = [...lines, ...place.map((part) => `in ${maskVolatile(part)}`)];
  // Some reporters print a plain error's class and some do not.
  const distinct = new Set(all.map((line) => line.replace(/^Error: /, "").slice(0, MAX_KEPT_LINE_LENGTH)));
  const text = storable(withoutNul([...distinct].join("\n")));
  return { hash: hashOf(text), text };
}

/** The hash that the first release gave an error, and stored. It must never change. */
export function releasedSignatureOf(error: Reported): string {
  const lines = essentialLines(messageLines(error)).map(maskedAsReleased);
  return sign(lines, error && isGeneric(lines) ? failingPlace(error) : []).hash;
}

/** Unrelated tests also share a line like `assert count == 1`, so it comes with its file, or else with the test. */
function placeOfAssertion(error: Partial<TestError>): string[] {
  const lines = [error.snippet, error.stack, error.message].flatMap((text) => linesOf(text ?? ""));
  const code = failingCode(lines);
  const pytestFile = lines.findLast((line) => /^\S+\.py:\d+: \w+$/.test(line))?.replace(/^.*[/\\]|:.*/g, "");
  const file = pytestFile ?? failingFrame(lines)?.split(" ").at(-1);
  const parts = code && file ? [code, file] : [code, error.test];
  return parts.flatMap((part) => (part ? [part.slice(0, 1000)] : []));
}

/** By its ending, since a line of code may also end in a dotted name, as `assert cart.total` does. */
const SOURCE_FILE =
  /(?:^| )[\w.-]+\.(?:[cm]?[jt]sx?|vue|svelte|py|go|rb|java|kts?|scala|groovy|cs|fs|vb|php|rs|swift|exs?|dart|cc?|cpp|hp{0,2})$/;

export interface ErrorReading extends Signature {
  /** Tells the errors of one test apart. Unlike `hash`, it outlasts a new title or file name. */
  withinTest: string;
  /** Whether the message says so little that the failing place is part of the signature. */
  isPlaced: boolean;
}

export function readError(error: Reported): ErrorReading {
  const lines = essentialLines(refineLines(messageLines(error), error?.test)).map(masked);
  const telling = lines.filter((line) => !isBare(line));
  if (!error || !isGeneric(telling)) {
    const { hash, text } = sign(lines, []);
    return { hash, text, withinTest: hash, isPlaced: false };
  }
  const place = isGeneric(lines) ? failingPlace(error) : placeOfAssertion(error);
  const lasting = place
    .filter((part) => part !== error.test)
    .map((part) => part.replace(SOURCE_FILE, "").replace(error.test ?? "", ""));
  return { ...sign(lines, place), withinTest: sign(lines, lasting).hash, isPlaced: true };
}

/** An error without its volatile parts. Equal hashes mean the same failure, across runs, machines and report formats. */
export function signatureOf(error: Reported): Signature {
  const { hash, text } = readError(error);
  return { hash, text };
}

/** Stands for every error that has this signature's text, but for the words at these places. */
export function patternOf(text: string, places: readonly number[]): string {
  const blanked = piecesOf(text).map((piece, place) => (places.includes(place) ? "*" : piece));
  return `${places.join()}:${hashOf(blanked.join(""))}`;
}

/**
 * Whether an error is the failure with this hash or pattern, even if that came from the first release or from a poorer
 * report: the JUnit output of Playwright and Vitest leaves out steps and frames that their JSON has.
 */
export function hasSignature(error: Reported, wanted: string): boolean {
  const places = /^[\d,]+(?=:)/.exec(wanted)?.[0].split(",").map(Number);
  if (places) return patternOf(signatureOf(error).text, places) === wanted;
  return [error, { ...error, step: null }, { message: error?.message, test: error?.test }].some(
    (reading) => signatureOf(reading).hash === wanted || releasedSignatureOf(reading) === wanted,
  );
}

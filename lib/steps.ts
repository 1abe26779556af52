// Two things that turn CI red and are no test: a step that writes no report, and a test file that does not load.
// Each is kept like a test, under the names here. The client bundles this file, so it imports nothing.

/** Stands where a test has its file. The title is the step's name. Stored, so it never changes. */
export const STEP_FILE = "CI step";
/** The title under which a file's loading is kept. Stored, so it never changes. */
export const LOAD_TITLE = "(loading the file)";

/** Of a step's output, no more is read. */
export const MAX_STEP_BYTES = 8 * 1024 * 1024;

export const isStep = (test: { file: string }): boolean => test.file === STEP_FILE;
export const isLoad = (test: { title: string }): boolean => test.title === LOAD_TITLE;
export const namesLoad = (name: string): boolean => name.endsWith(LOAD_TITLE);

/** What a package manager or make says around the tool's own words. */
const WRAPPER =
  /^(?:[>$+] |npm (?:error|ERR!|warn)|ELIFECYCLE|ERR_PNPM_RECURSIVE|error Command failed|yarn run |info Visit |make(?:\[\d+\])?: )/;
const NO_ERROR = /\b(?:0|no) (?:errors?|problems?)\b|(?:^|[\s:])warning[\s:]/i;
const SAYS_ERROR = /(?:^|[\s:[])(?:\w*error|fatal)(?=[\s:[\]]|$)|^\S+\.\w+(?::\d+){1,2}:? +\S/i;
const SAYS_FAILURE = /^(?:\[warn\]|[✖✗✘×]|would reformat)|\bfail(?:s|ed|ure)?\b/i;
const MAX_LINE = 1000;

/** The lines of a failed step's output that name what is wrong, in their order. Takes text without colour codes. */
export function errorLines(output: string): string[] {
  const lines = output
    .split(/[\r\n]+/)
    .map((line) => line.trim().slice(0, MAX_LINE))
    .filter((line) => line && !WRAPPER.test(line));
  const telling = lines.filter((line) => !NO_ERROR.test(line));
  const kinds = [SAYS_ERROR, SAYS_FAILURE].map((pattern) => telling.filter((line) => pattern.test(line)));
  return kinds.find((found) => found.length > 0) ?? lines;
}

const CHARS = { before: 2000, from: 40_000 };

/** A failed step as a test's error: its first error line, and the output around that. Paths start at `folder`. */
export function stepError(printed: string, folder: string): { message: string; stack: string } {
  const output = printed.replaceAll(`${folder}/`, "").replaceAll(`${folder}\\`, "");
  const [message = "The step failed and printed nothing."] = errorLines(output);
  const at = Math.max(0, output.indexOf(message));
  const [start, end] = [at > CHARS.before ? output.indexOf("\n", at - CHARS.before) + 1 : 0, at + CHARS.from];
  const shown = output.slice(start <= at ? start : at, end).trimEnd();
  return { message, stack: `${start > 0 ? "[…]\n" : ""}${shown}${end < output.length ? "\n[…]" : ""}` };
}

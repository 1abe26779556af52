import { mayNameSecret } from "./names";

export const MASK = "[masked]";

/** From `start` up to, but not including, `end`. */
export type Span = readonly [start: number, end: number];
export type Finder = (text: string) => Span[];

// eslint-disable-next-line no-control-regex
const COLOUR_CODE = /\x1b\[[\d;]{0,40}m/g;

function merge(spans: Span[]): Span[] {
  const merged: Span[] = [];
  for (const [start, end] of spans.sort((a, b) => a[0] - b[0])) {
    const last = merged.at(-1);
    if (last && start <= last[1]) merged[merged.length - 1] = [last[0], Math.max(last[1], end)];
    else if (end > start) merged.push([start, end]);
  }
  return merged;
}

/**
 * Replaces what `find` points at. It searches the text without its colour codes, which a diff puts in the middle of
 * names and values, and then puts every code back.
 */
export function maskSpans(text: string, find: Finder, onSecret?: (secret: string) => void): string {
  const plain = text.replace(COLOUR_CODE, "");
  const spans = merge(find(plain));
  if (spans.length === 0) return text;

  const codes = text.matchAll(COLOUR_CODE);
  let code = codes.next().value;
  let [result, position, codeLength] = ["", 0, 0];
  const advance = (end: number, keep: boolean): void => {
    for (; code && code.index - codeLength <= end; code = codes.next().value) {
      const at = code.index - codeLength;
      result += (keep ? plain.slice(position, at) : "") + code[0];
      position = at;
      codeLength += code[0].length;
    }
    if (keep) result += plain.slice(position, end);
    position = end;
  };
  for (const [start, end] of spans) {
    onSecret?.(plain.slice(start, end));
    advance(start, true);
    result += MASK;
    advance(end, false);
  }
  advance(plain.length, true);
  return result;
}

/** As `matchAll`, which would copy the expression on every call. It has the `g` flag, and matches no empty text. */
export function matchesOf(text: string, expression: RegExp): RegExpExecArray[] {
  const matches: RegExpExecArray[] = [];
  expression.lastIndex = 0;
  for (let match = expression.exec(text); match; match = expression.exec(text)) matches.push(match);
  return matches;
}

/** A finder for an expression with the `g` and `d` flags: its group `secret` if it has one, else the whole match. */
export function finderOf(expression: RegExp): Finder {
  return (text) =>
    matchesOf(text, expression).map(
      (match): Span => match.indices?.groups?.secret ?? [match.index, match.index + match[0].length],
    );
}

// Every expression starts at a boundary that its own run of characters cannot hold, or is bounded, so none backtracks
// more than a fixed amount for each character of the text.
const ISSUED_TOKENS = [
  /eyJ[\w-]{8,}\.[\w-]{4,}\.[\w-]*/,
  /(?:gh[pousr]|npm|hf)_[A-Za-z\d]{20,}/,
  /(?:github_pat_|glpat-|sk-ant-|sk-proj-|whsec_|pypi-AgE)[\w-]{16,}/,
  /sk-[A-Za-z\d]{32,}/,
  /[sr]k_(?:live|test)_\w{8,}/,
  /xox[abeprs]-[\w-]{10,}/,
  /(?:AKIA|ASIA)[A-Z\d]{16}\b/,
  /AIza[\w-]{35}/,
  /SG\.[\w-]{16,64}\.[\w-]{16,}/,
];

const EXPRESSIONS = [
  new RegExp(`(?<![\\w-])(?:${ISSUED_TOKENS.map(({ source }) => source).join("|")})`, "g"),
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?<secret>(?:[^-]|-(?!----)){0,16000})/dg,
  /hooks\.slack\.com\/(?:services|workflows|triggers)\/(?<secret>[\w/]{16,})/dg,
  /:\/\/[^\s/:@"'<>]{0,200}:(?!\$|\d{1,5}[?#,])(?<secret>[^\s/"'<>]{1,500})@/dg,
  /:\/\/(?<secret>[\w-]{20,500})@/dg,
  /\b[Bb]earer (?=[\w.~+/-]{0,200}[\d_]|[\w.~+/-]{16}|\w{1,50}-\w{1,50}-)(?<secret>[\w.~+/-]{6,}=*)/dg,
  /\bBasic (?=[A-Za-z]{0,200}[\d+=])(?<secret>[A-Za-z\d+/]{11,}={0,2})/dg,
  / (?:-u|--user) ["']?[\w.@-]{1,100}:(?![$\d])(?<secret>[^\s"']+)/dg,
  // A password field in an ARIA snapshot, such as Playwright's error context.
  /- textbox "[^"\n]{0,60}(?:password|passcode|secret|token)[^"\n]{0,60}"(?: \[[^\]\n]{1,30}\]){0,5}: (?<secret>[^\n]+)/dgi,
  // A literal that a test types into a password field, as a code frame shows it.
  /(?:password|passcode|secret|token)[^\n()]{0,40}(?:\)\s{0,40}\.(?:fill|type|pressSequentially)\(|(?<=\.(?:fill|type)\([^\n()]{0,100}["'`]), ?)(["'`])(?!\$\{)(?<secret>[^\n"'`]{1,200})\1/dgi,
];
const FINDERS = EXPRESSIONS.map(finderOf);

/** Each expression above needs one of these, so most texts are let through by one look. */
const SIGN_OF_A_SHAPE =
  /eyJ|gh[pousr]_|npm_|hf_|_pat_|glpat-|sk-|whsec_|pypi-|[sr]k_|xox|A[KS]IA|AIza|SG\.|-----B|hooks\.|@|earer |Basic | -u | --user /;

/** Credentials that are known by their own form, whatever they are called. */
export const findShapes: Finder = (text): Span[] =>
  SIGN_OF_A_SHAPE.test(text) || mayNameSecret(text) ? FINDERS.flatMap((find) => find(text)) : [];

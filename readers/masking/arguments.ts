// Secrets that are told by their place, not by a name joined to them. Every repetition here is bounded or ends a match.
import { isSecretName, mayNameSecret } from "./names";
import { type Finder, finderOf, matchesOf, type Span } from "./spans";

const QUOTE = String.raw`\\{0,3}["']`;
const QUOTED = String.raw`[bu]?(?<quote>${QUOTE})(?<secret>(?:(?!\k<quote>)(?:[^\\\n]|\\.)){1,2000})\k<quote>`;
/** Between two arguments, in a command line or a printed list. */
const GAP = String.raw`(?:${QUOTE})?,?\s{1,40}(?:${QUOTE})?`;
const WORD = String.raw`(?<secret>[^\s"'\\,\]$-][^\s"'\\,\]]{0,500})`;
const NO_VALUE = /^(?:--?[a-z]|\$[{(A-Z]|\{\{|<[\w -]+>$|\[masked|\*+$)/;

const PAIRS = [
  // `['--password', 'x']`, `('api_key', 'x')` and `setenv("TOKEN", "x")`, but no list of field names.
  String.raw`["'](?<name>--?[\w.-]{2,60})${QUOTE},\s{0,40}${QUOTED}`,
  String.raw`\([bu]?["'](?<name>[\w.-]{3,60})["'], ?${QUOTED}\)`,
  // Java prints a list with no quotes.
  String.raw`[[ ](?<name>--[\w.-]{2,60}), ${WORD}(?=[,\]])`,
  // Python's bytes, and a value in a wrapper such as Rust's `Some`.
  String.raw`(?<![\w-])(?<name>[\w-]{3,60})["']? ?[:=] ?(?:(?=[bu]["'])|(?:Some|Secret\w{0,6})\()${QUOTED}`,
  // A field of a Go struct.
  String.raw`[{ ](?<name>[A-Z]\w{2,60}):(?<secret>[^\s"'{}[\]<:]{4,500})(?=\}| [A-Z]\w{0,60}:)`,
].map((source) => new RegExp(source, "dg"));

function isSecretLabel(name: string): boolean {
  return (isSecretName(name) && !/^--no-/.test(name)) || /^--?(?:\w+-)?(?:store|key)?pass$/.test(name);
}

const findPairs: Finder = (text) =>
  PAIRS.flatMap((pair) => matchesOf(text, pair)).flatMap(({ groups = {}, indices }): Span[] => {
    const span = indices?.groups?.secret;
    return span && isSecretLabel(groups.name ?? "") ? [span] : [];
  });

const PLACES = [
  // A short flag means a password only to some programs.
  String.raw`\b(?:(?:docker|podman|helm|oc|az|cf|skopeo)\b[^\n|;&]{0,20}?\blogin|sshpass|mongo(?:sh|dump|restore)?)\b[^\n|;&]{0,200}?[ "']-p${GAP}${WORD}`,
  String.raw`\b(?:mysql|mariadb)\w{0,10}\b[^\n|;&]{0,200}?[ "']-p${WORD}`,
  String.raw`\b(?:mysql|mariadb)\w{0,10}\b[^\n|;&]{0,200}? -p${QUOTED}`,
  String.raw`\bredis-cli\b[^\n|;&]{0,200}?[ "']-a${GAP}${WORD}`,
  String.raw`\bsqlcmd\b[^\n|;&]{0,200}?[ "']-P${GAP}${WORD}`,
  String.raw` --?(?:store|key)?pass ${WORD}`,
  String.raw`["'](?:-u|--user)["'], ?["'][\w.@-]{1,100}:(?!\d+["'])${WORD}`,
  // A user and a password as a pair.
  String.raw`(?:(?:auth|cred(?:ential)?s|user_password)["']? ?[:=] ?|(?:Basic|Digest)Auth|Credentials?)\(["'][^"'\n]{0,200}["'], ?${QUOTED}\)`,
  // Typing into a password field, as Selenium, WebdriverIO, Capybara and CodeceptJS spell it.
  String.raw`[pP]assword[^\n()]{0,40}\){1,2}\.(?:send_keys|[sS]endKeys|setValue|addValue|Fill(?:Async)?)\(${QUOTED}`,
  String.raw`(?:fill_in|fillField)[ (][^\n,]{0,40}[pP]assword[^\n,]{0,40}, (?:with: )?${QUOTED}`,
  // The title of one of Playwright's steps.
  String.raw`\b(?:Fill|Type|Press sequentially) ${QUOTED}(?= (?:getBy|locator)[^\n]{0,100}[pP]assword)`,
].map((source) => finderOf(new RegExp(source, "dg")));

const FIELD = /(?:waiting for|Locator:|resolved to) [^\n]{0,500}/g;
const SECRET_FIELD = /pass(?:word|wd|code|phrase)|pwd|secret|token|api.?key|\b(?:otp|pin|cv[vc])\b|card.?number/i;
const TYPED = new RegExp(
  String.raw`(?<![\w.])(?:(?:locator|elementHandle)\.)?(?:fill|type|pressSequentially)\("(?<typed>[^\n]{1,2000})"\)`,
  "dg",
);
const COMPARED = /(?:(?:Expected|Received)(?: string)?: {1,8}|unexpected value )"(?<typed>[^\n]{1,2000})"/dg;

/** Playwright's call log names the field on one line, and what was typed into it or found in it on another. */
const findTyped: Finder = (text) => {
  const isCompared = text.includes("toHaveValue");
  if (!isCompared && !text.includes('("')) return [];
  const spans: Span[] = [];
  // Each error of a test has its own log.
  let offset = 0;
  for (const error of text.split(/^(?=\w{0,40}Error: )/m)) {
    if (error.match(FIELD)?.some((line) => SECRET_FIELD.test(line))) {
      const matches = [...error.matchAll(TYPED), ...(error.includes("toHaveValue") ? error.matchAll(COMPARED) : [])];
      for (const { indices } of matches) {
        const [start, end] = indices?.groups?.typed ?? [0, 0];
        spans.push([offset + start, offset + end]);
      }
    }
    offset += error.length;
  }
  return spans;
};

const SHORT_FLAG = /[ "']-(?:[paPu]|-user)/;

/** Values in an argument list, a printed pair or a call log. */
export const findArguments: Finder = (text) =>
  (mayNameSecret(text) || SHORT_FLAG.test(text) ? [findPairs, ...PLACES, findTyped] : [])
    .flatMap((find) => find(text))
    .filter(([start, end]) => !NO_VALUE.test(text.slice(start, end)));

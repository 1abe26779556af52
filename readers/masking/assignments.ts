import { isSecretName, isShortForPassword, looksGenerated, mayNameSecret, secrecyOf } from "./names";
import type { Span } from "./spans";

/** The end of a name that may be a secret's, and what joins it to its value. `secrecyOf` then judges the whole name. */
const CANDIDATE =
  /(?<tail>(?:pass|pwd|secret|token|jwt|auth|credential|cookie|key|sess|sid|[cx]srf|cv[vc]|card|saml|otp|pin|code|sig|ticket|assertion)[\w-]{0,24})(?:\]|%5D)?(?<close>\\{0,3}["']|&quot;)?\]?(?<joint> {0,3}(?:=>|:=|[:=](?![=:]))[ \t]{0,8}|%3D| is | )/gi;
const NAME_START = /[\w.-]{0,40}$/;
const OPENING_QUOTE = /\\{0,3}["'`]|&quot;/y;
const BARE_VALUE = /[^\s"'`&,;<>(){}[\]\\]{1,256}/y;
const BARE_REST = /[^\s"'`&,;<>(){}[\]\\]*/y;
const SCHEME = /(?:Bearer|Basic|Token|Bot|ApiKey|Negotiate|NTLM) /iy;
const COOKIE = /[ ]?[\w.%$!#*+^|~-]{1,200}=(?<value>"[^\s";]*"(?=[;\s]|$)|[^\s;"'\\]*)(?<more>;)?|[ ]?[\w-]{1,20};/dy;
const COOKIE_ATTRIBUTE = /^ ?(?:path|domain|expires|max-age|samesite|priority)=/i;
const NOT_A_VALUE =
  /^(?:true|false|null|nil|none|undefined|string|str|number|boolean|any|unknown|object|required|missing|invalid|expired|empty|optional|include|omit|same-origin|write|read|await|new|bearer|basic|password|\*+|\.{3}|…)[.!]?$/i;
const PLACEHOLDER = /^(?:(?:Bearer|Basic|Token) )?(?:\$\{|\$[A-Z_]+$|\$\(|\{\{|%[sd]$|<[\w -]+>$|\[masked\])/i;
const CODE_REFERENCE = /^!?[A-Za-z_$][\w$]*(?:\??\.[A-Za-z_$][\w$]*)+!?$/;
const CODE_FRAME = /\d \|[^\n]*$/;
const KIND_OF_KEY = /\b(?:api|access|secret|private|license) $/i;
const PARSER_MESSAGE = /(?:unexpected|unknown|illegal|expected|unrecognized) $/i;

function matchAt(expression: RegExp, text: string, index: number): RegExpExecArray | null {
  expression.lastIndex = index;
  return expression.exec(text);
}

/** A quote that never closes, as in a cut body, runs to the end of its line. */
function endOfQuoted(text: string, start: number, quote: string): number {
  let end = start;
  while (end < text.length && text[end] !== "\n" && !text.startsWith(quote, end)) {
    end += quote.length === 1 && text[end] === "\\" ? 2 : 1;
  }
  return Math.min(end, text.length);
}

/** The values in `a=1; b=2`. Names and attributes stay, since they are what a person debugs with. */
export function findCookieValues(text: string, start = 0): Span[] {
  const spans: Span[] = [];
  for (let pair = matchAt(COOKIE, text, start); pair; pair = matchAt(COOKIE, text, pair.index + pair[0].length)) {
    const value = pair.indices?.groups?.value;
    if (value && !COOKIE_ATTRIBUTE.test(pair[0]) && !PLACEHOLDER.test(pair.groups?.value ?? "")) spans.push(value);
    if (value && !pair.groups?.more) break;
  }
  return spans;
}

/** A word of letters alone after `name: ` is no code if the name is a header's, or if it ends a line of a log. */
function isLoggedWord(value: string, { name, lead, after }: Record<"name" | "lead" | "after", string>): boolean {
  const namesVariable = /^[A-Z]+(?:_[A-Z]+)+$/.test(value) && secrecyOf(value) === "secret";
  if (!/^[a-z_]{8,}$/i.test(value) || namesVariable || CODE_FRAME.test(lead)) return false;
  return /^x-/i.test(name) || /^(?:\r|\n|$)/.test(after);
}

/** After `name: ` or `name = `, a bare word is more often code or prose than a credential. */
function isSpacedSecret(value: string, after: string, joint: string): boolean {
  if (CODE_REFERENCE.test(value) || /^[A-Z][A-Z_]+$/.test(value) || secrecyOf(value) === "secret") {
    return /^[^.]*[-\d][^.]*$/.test(value) && value.length > 8;
  }
  if (/^\d+$/.test(value)) return value.length > 3;
  if (looksGenerated(value, 6) || /^\w+-\w+$/.test(value)) return !/^[A-Z][a-z]+\d+[A-Z][a-z]+$/.test(value);
  return joint.includes(":") && /^[a-z]{6,}$/.test(value) && /^(?:\r|\n|$)/.test(after);
}

function valuesOf(text: string, match: RegExpExecArray): Span[] {
  const { tail = "", close, joint: written = "" } = match.groups ?? {};
  const joint = written === " is " ? " " : written;
  const before = text.slice(Math.max(0, match.index - 60), match.index);
  const head = NAME_START.exec(before)?.[0] ?? "";
  const [name, lead] = [head + tail, before.slice(0, before.length - head.length)];
  const secrecy = /^key$/i.test(name) && KIND_OF_KEY.test(lead) ? "secret" : secrecyOf(name);
  const inUrl = /[?&#;]$/.test(lead) && joint === "=";
  if (!secrecy || (secrecy === "in-url" && !inUrl) || PARSER_MESSAGE.test(lead)) return [];
  // `ok ? "token" : "other"` and `tokens.ts:12` assign nothing.
  if (close && /\? ["']$/.test(lead)) return [];

  let start = match.index + match[0].length;
  const quote = matchAt(OPENING_QUOTE, text, start)?.[0];
  start += quote?.length ?? 0;
  if (/cookies?$/i.test(name) && joint !== " ") {
    const values = findCookieValues(text, start);
    if (values.length > 0) return values;
  }
  const scheme = joint === " " ? undefined : matchAt(SCHEME, text, start)?.[0];
  start += scheme?.length ?? 0;

  const isFlag = name.startsWith("--");
  if (quote) {
    // `fill("#password", "")` and `"password" "x"`: a quote after a space may open anything.
    const preview = text.slice(start, start + 256);
    const value = preview.slice(0, endOfQuoted(preview, 0, quote));
    const closesOuterText = !close && /^(?:[\s,;)\]}]|$)/.test(value) && joint !== " ";
    const isCode = quote === "`" && value.includes("${");
    if (!value || closesOuterText || isCode || NOT_A_VALUE.test(value) || PLACEHOLDER.test(value)) return [];
    const isSure = secrecy === "secret" && (joint !== " " || isFlag);
    if (!isSure && (/\s/.test(value) || !looksGenerated(value))) return [];
    return [[start, endOfQuoted(text, start, quote)]];
  }

  const value = matchAt(BARE_VALUE, text, start)?.[0];
  if (!value || /^\W{1,3}$|^\$[A-Z_]*$/.test(value) || NOT_A_VALUE.test(value) || PLACEHOLDER.test(value)) return [];
  const after = text.slice(start + value.length, start + value.length + 2);
  if (/^[([]/.test(after) && /^[\w$.?!]+$/.test(value)) return [];

  let isSecret: boolean;
  if (joint === " ") {
    const isLiteral =
      looksGenerated(value, 10) && /\d|-.*-/.test(value) && !/^[./]|:\/\/|\.\w{2,4}(?::\d+)*$/.test(value);
    isSecret = secrecy === "secret" && !close && (isFlag ? !value.startsWith("-") : isLiteral);
  } else if (secrecy !== "secret") {
    const isLong = secrecy === "doubtful" && inUrl && value.length >= 10;
    const isPassword = joint === "=" && isShortForPassword(name, value);
    const isLikely = isLong || isPassword || looksGenerated(value, secrecy === "in-url" ? 12 : 6);
    isSecret = isLikely && !CODE_REFERENCE.test(value) && !/^[./]/.test(value);
  } else if (joint === "=" || joint === "%3D" || scheme) {
    isSecret = inUrl || !/^(?:this|self|process|props|os)\./.test(value);
  } else {
    const isLogged = joint.trim() === ":" && isLoggedWord(value, { name, lead, after });
    isSecret = isLogged || (joint !== "=>" && isSpacedSecret(value, after, joint));
  }
  if (!isSecret) return [];
  return [[start, start + (matchAt(BARE_REST, text, start)?.[0].length ?? 0)]];
}

/** Values given to a secret's name: in a query, a form, JSON, YAML, a header line, a command line or a sentence. */
export function findAssignments(text: string): Span[] {
  const spans: Span[] = [];
  for (let match = matchAt(CANDIDATE, text, 0); match;) {
    const values = valuesOf(text, match);
    for (const value of values) spans.push(value);
    // Going on after the value keeps the work linear however long the value is.
    match = matchAt(CANDIDATE, text, values.at(-1)?.[1] ?? match.index + (match.groups?.tail?.length ?? 1));
  }
  return spans;
}

const TAG = /<(?:input|meta)\s[^<>]{1,8000}/gi;
const ATTRIBUTE = /\s(?<name>[\w-]{1,60})=\\?(?:"(?<double>[^"]*?)\\?"|'(?<single>[^']*)'|(?<bare>[^\s"']+))/dg;
const NAMING = /^(?:type|name|id|autocomplete)$/i;
const HOLDING = /^(?:value|content)$/i;
const MULTIPART =
  /form-data; name="(?<name>[^"\r\n]{1,200})"\r?\n(?:[^\r\n]{1,200}\r?\n){0,3}\r?\n(?<value>[^\r\n]+)/dg;
const NAMED_PAIR = /name["']?: ?["'](?<name>[\w.-]{1,100})["'],\s{0,40}["']?value["']?: ?["'](?<value>[^"'\n]+)/dg;
const XML_ELEMENT = /<(?<name>[\w:.-]{1,100})(?:\s[^<>]{0,500})?>(?<value>[^<]{1,8000})<\/\k<name>>/dg;

function findInTags(text: string): Span[] {
  return Array.from(text.matchAll(TAG)).flatMap((tag) => {
    const attributes = Array.from(tag[0].matchAll(ATTRIBUTE), ({ groups = {}, indices }) => ({
      name: groups.name ?? "",
      value: groups.double ?? groups.single ?? groups.bare ?? "",
      span: indices?.groups?.double ?? indices?.groups?.single ?? indices?.groups?.bare,
    }));
    if (!attributes.some(({ name, value }) => NAMING.test(name) && isSecretName(value))) return [];
    return attributes.flatMap(({ name, value, span }): Span[] =>
      span && HOLDING.test(name) && !/^\$?\{/.test(value) ? [[tag.index + span[0], tag.index + span[1]]] : [],
    );
  });
}

/** Values whose name stands apart from them: an HTML input or meta tag, an XML element, a multipart field, a named pair. */
export function findFields(text: string): Span[] {
  if (!mayNameSecret(text)) return [];
  const named = [MULTIPART, NAMED_PAIR, XML_ELEMENT]
    .flatMap((form) => [...text.matchAll(form)])
    .flatMap(({ groups, indices }): Span[] => {
      const span = indices?.groups?.value;
      return span && isSecretName(groups?.name ?? "") ? [span] : [];
    });
  return [...findInTags(text), ...named];
}

const SECRET = new RegExp(
  "(?:pass(?:word|wd|phrase|code)(?:confirm(?:ation)?|hash|repeat|again)?|pwd|secret|token|jwt|authorization|" +
    "credentials?|cookies?|(?:api|access|account|private|secret|signing|encryption|subscription|license|master|auth|session)key|" +
    "secretkeybase|sess(?:ion)?id|csrf|xsrf|cvv|cvc|cardnumber|samlresponse|codeverifier|clientassertion)\\d?$",
);
const SECRET_LAST_WORD = /^(?:otp|totp|passwords|secrets)$/;
const DOUBTFUL_LAST_WORD = /^(?:pass|auth|authentication|session|sid|pin|tokens)$/;
const URL_LAST_WORD = /^(?:key|code|sig|signature|ticket)$/;

/**
 * How surely a field's name says that its value is a credential. `doubtful` names have everyday meanings too
 * (`pass: 3`), and `in-url` ones mean a credential only in a query.
 */
export function secrecyOf(name: string): "secret" | "doubtful" | "in-url" | null {
  const words = name
    .slice(-80)
    .replace(/%5[BD]/gi, " ")
    .replace(/([a-z\d])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .match(/[a-z\d]+/g);
  const last = words?.at(-1) ?? "";
  // The shell's working directory shares its name with a short form of "password".
  if (!words || /^(?:OLD)?PWD$/.test(name)) return null;
  if (SECRET.test(words.join("")) || SECRET_LAST_WORD.test(last)) return "secret";
  if (DOUBTFUL_LAST_WORD.test(last)) return "doubtful";
  return URL_LAST_WORD.test(last) ? "in-url" : null;
}

export function isSecretName(name: string): boolean {
  return secrecyOf(name) === "secret";
}

/** Whether a value is unlike a word, a number or a short code, so that it is worth hiding under a doubtful name. */
export function looksGenerated(value: string, minLength = 8): boolean {
  return value.length >= minLength && /[a-z]/i.test(value) && /\d|[-_+/=!@#%*].*[-_+/=!@#%*]/.test(value.slice(0, 200));
}

/** `pass` also counts tests and gives verdicts, but with a long word for its value it means a password. */
export function isShortForPassword(name: string, value: string): boolean {
  return /(?:^|[_.-])pass$/i.test(name) && /^(?!\d+$)\S{8,}$/.test(value);
}

const PART_OF_A_NAME =
  /pass|pwd|secret|token|jwt|auth|cred|cookie|key|sess|[cx]srf|cv[vc]|card|saml|otp|pin\b|verifier|client.?assertion/i;

let asked = { text: "", answer: false };

/** False for a text that holds no name of a secret, which is far quicker to tell than where its value is. */
export function mayNameSecret(text: string): boolean {
  // Several finders ask about one text in a row.
  if (text !== asked.text) asked = { text, answer: PART_OF_A_NAME.test(text) };
  return asked.answer;
}

import { maskRandomWords } from "../signature/random-words";
import { testKey, testOfKey, type TestResult } from "./results";

export type Identity = Pick<TestResult, "file" | "titlePath" | "variant"> & { package: string };

/** What more there is to know of a key. Most keys have none of it. */
export interface KeyFacts {
  /** The key with its secrets masked. Only this is stored as text. */
  shown?: string;
  /** The key without tags and volatile parts. */
  stem?: string;
  /** The key that the first release gave this test. */
  released?: string;
}

const TAG = /(?:^|\s)@[a-z][\w:=-]*(?=\s|$)/gi;
const VOLATILE = new RegExp(
  [
    String.raw`\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b`,
    // Addresses, and Java's identity hashes.
    String.raw`(?<![a-z\d])0x[\da-f]{8,}\b|(?<=[\w;]@)[\da-f]{5,8}\b(?!\.)|(?<=\$\$Lambda\$)\d+|(?<=#PID<)[\d.]+`,
    String.raw`\b\d{4}-\d\d-\d\d(?:[T _]\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?(?:Z|[+-]\d\d:?\d\d))?)?`,
    String.raw`\b(?:mon|tue|wed|thu|fri|sat|sun),? \w{2,3} \w{2,3}(?= [\d:]{4})|\b\d\d:\d\d:\d\d(?:\.\d+)?`,
    String.raw`(?<!\d)1\d{9}(?:\d{3}){0,3}(?!\d)`,
    String.raw`(?<=(?:localhost|127\.0\.0\.1|\[::1\]):)\d{4,5}\b|(?<=\bseed[ :=]{1,2})-?\d+`,
    String.raw`(?<![a-z\d])(?=[a-f]{0,40}\d)(?=\d{0,40}[a-f])[\da-f]{12,}(?![a-z\d])`,
    String.raw`(?<=/tmp/|/var/folders/)[\w./-]+`,
  ].join("|"),
  "gi",
);
/** Most titles are plain words, and are let through by this one look. */
const MAY_VARY = /@|\d{4}|\d[a-f]|\d:\d|#PID|seed|\/tmp\/|[A-Z][a-z\d]?[A-Z]/;

/** A title without its tags, and with one mark for each address, id or time. */
export function lastingTitle(title: string): string {
  if (!MAY_VARY.test(title)) return title;
  return maskRandomWords(title.replace(TAG, "").replace(VOLATILE, "<id>")).trim() || title;
}

const PACKAGE_END = "\x1e";

export function testOfIdentity(key: string): Identity {
  const end = key.indexOf(PACKAGE_END);
  const { file, titlePath, variant } = testOfKey(key.slice(end + 1));
  return { file, titlePath, variant, package: key.slice(0, Math.max(end, 0)) };
}

type Named = Pick<TestResult, "file" | "titlePath" | "variant" | "package" | "released">;

const prefixOf = (test: Named): string => (test.package ? test.package + PACKAGE_END : "");

/** A result's name exactly as reported. */
export const identityKey = (test: Named): string => prefixOf(test) + testKey(test);

/** A name with its secrets masked, and then without its volatile parts. Null if neither changes it, as is usual. */
export type Spelling = { shown: string; lasting: string } | null;

export function spellingOf(name: string, mask: (text: string) => string): Spelling {
  const shown = mask(name);
  const lasting = lastingTitle(shown);
  return shown === name && lasting === name ? null : { shown, lasting };
}

/** Gives a result its key, and notes in `facts` what else it may be known by. */
export function identifier(spell: (name: string) => Spelling, facts: Map<string, KeyFacts>): (test: Named) => string {
  const mask = (name: string): string => spell(name)?.shown ?? name;
  return (test) => {
    const [prefix, key] = [prefixOf(test), identityKey(test)];
    const [file, variant] = [mask(test.file), mask(test.variant)];
    const isPlain = file === test.file && variant === test.variant && !test.titlePath.some(spell);
    if (isPlain && !prefix && !test.released) return key;

    const lasting = test.titlePath.map((title) => spell(title)?.lasting ?? title);
    const shown = prefix + testKey({ file, variant, titlePath: test.titlePath.map(mask) });
    const stem = prefix + testKey({ file, variant, titlePath: lasting });
    const released = testKey({ ...test, ...test.released });
    facts.set(key, {
      ...(shown !== key && { shown }),
      ...(stem !== key && { stem }),
      ...(released !== key && { released }),
    });
    return key;
  };
}

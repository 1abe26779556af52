// A report's names, on their way from the reading thread. Nearly all come again with the next upload, so it remembers them.
import { hash } from "node:crypto";
import { setImmediate } from "node:timers/promises";
import { deserialize, serialize } from "node:v8";
import { LRUCache } from "lru-cache";
import { identifier, identityKey, type KeyFacts, type Spelling, spellingOf, type TestResult } from "@/readers";
import type { Names } from "@/server/features/tests";

const NAMES_PER_BATCH = 5000;
const REMEMBERED = { names: 200_000, factBytes: 16 * 2 ** 20 };

export interface PackedNames {
  /** Serialized, so that the main thread can unpack a little at a time, or none if it knows the hash. */
  batches: Record<keyof Names, Uint8Array>[];
  hash: string;
}

const newMemory = (patterns: string) => ({
  patterns,
  spellings: new Map<string, Spelling>(),
  /** By the hash of a batch's keys. */
  facts: new LRUCache<string, Uint8Array>({
    maxSize: REMEMBERED.factBytes,
    sizeCalculation: ({ length }) => length + 200,
  }),
});
let memory = newMemory("");

export interface Namer {
  /** Its key, with secrets masked. */
  shownKey(test: TestResult): string;
  pack(tests: TestResult[]): PackedNames;
}

export function namer(maskPatterns: string[], mask: (text: string) => string): Namer {
  const patterns = JSON.stringify(maskPatterns);
  if (memory.patterns !== patterns || memory.spellings.size >= REMEMBERED.names) memory = newMemory(patterns);
  const { spellings, facts: knownFacts } = memory;

  function spell(name: string): Spelling {
    const known = spellings.get(name);
    if (known !== undefined) return known;
    // A copy, since a slice would keep its whole report alive.
    const own = structuredClone(name);
    const spelling = spellingOf(own, mask);
    if (spellings.size < REMEMBERED.names && own.length <= 200) spellings.set(own, spelling);
    return spelling;
  }

  function factsOf(tests: TestResult[]): Map<string, KeyFacts> {
    const facts = new Map<string, KeyFacts>();
    tests.forEach(identifier(spell, facts));
    return facts;
  }

  function packBatch(tests: TestResult[]): PackedNames["batches"][number] & { id: string } {
    const keys = serialize(tests.map(identityKey));
    const released = tests.some((test) => test.released) ? JSON.stringify(tests.map((test) => test.released)) : "";
    const id = hash("sha256", hash("sha256", keys) + released);
    const facts = knownFacts.get(id) ?? serialize(factsOf(tests));
    knownFacts.set(id, facts);
    return { id, keys, facts };
  }

  return {
    shownKey: (test) => [...factsOf([test]).values()][0]?.shown ?? identityKey(test),
    pack(tests) {
      const batches = Array.from({ length: Math.ceil(tests.length / NAMES_PER_BATCH) }, (_, index) =>
        packBatch(tests.slice(index * NAMES_PER_BATCH, (index + 1) * NAMES_PER_BATCH)),
      );
      return { batches, hash: hash("sha256", patterns + batches.map(({ id }) => id).join()) };
    },
  };
}

/** Uses the batches up, to free them. */
export async function unpackNames({ batches }: PackedNames): Promise<Names> {
  const names: Names = { keys: [], facts: new Map() };
  for (let batch = batches.shift(); batch; batch = batches.shift()) {
    await setImmediate();
    names.keys.push(...(deserialize(batch.keys) as Names["keys"]));
    for (const [key, each] of deserialize(batch.facts) as Names["facts"]) names.facts.set(key, each);
  }
  return names;
}

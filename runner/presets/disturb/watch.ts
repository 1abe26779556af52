// Tells a project's own calls from its framework's, and gives each a name that holds from run to run.
import { createHash } from "node:crypto";
import { writeFileSync } from "node:fs";
import { isAbsolute, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { Note, Plan } from "./plan";

const FRAMEWORK =
  /\/node_modules\/(@vitest|@jest|@playwright|@babel|vite[^/]*|jest[^/]*|playwright[^/]*|expect|tinypool)\//;
const MAX_NOTES = 300;
/** Later calls of one name are left alone, which bounds the delay of a run. */
const MAX_REPEATS = 4;

export interface Watch {
  plan: Plan;
  /** The nearest file of the project on the stack. `framework` if the test framework is nearer, and null if neither is there. */
  caller(options?: { orAwaiting: boolean }): { file: string; place: string } | "framework" | null;
  note(kind: Note["kind"], key: string): void;
  /** Notes a call, and gives its key. Null for one that was made too often. */
  count(kind: "call" | "request", name: string): string | null;
  /** From 0 to below 1, fixed by the seed and the text. */
  chance(text: string): number;
  pathName(path: unknown): string;
}

function stack(): NodeJS.CallSite[] {
  const { prepareStackTrace, stackTraceLimit } = Error;
  const holder: { stack?: NodeJS.CallSite[] } = {};
  Object.assign(Error, { prepareStackTrace: (_: Error, sites: NodeJS.CallSite[]) => sites, stackTraceLimit: 40 });
  Error.captureStackTrace(holder);
  const sites = holder.stack;
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  return Array.isArray(sites) ? sites : [];
}

/** Ids, ports and times differ in each run. */
export const steady = (text: string): string => text.replace(/[\da-f-]{8,}|\d{4,}/gi, "*").slice(0, 100);

export function startWatch(plan: Plan): Watch {
  const counts = new Map<string, number>();
  let noted = 0;
  // Taken now, as a test may replace it. `appendFileSync` would call the replacement.
  const write = writeFileSync;
  const note: Watch["note"] = (kind, key) => {
    if (plan.notes && noted++ < MAX_NOTES) write(plan.notes, `${JSON.stringify({ kind, key })}\n`, { flag: "a" });
  };
  return {
    plan,
    note,
    caller(options) {
      for (const site of stack()) {
        if (site.isAsync() && !options?.orAwaiting) return null;
        const name = site.getFileName() ?? "";
        const path = name.startsWith("file:") ? fileURLToPath(name) : name;
        if (FRAMEWORK.test(path)) return "framework";
        if (!path.startsWith(`${plan.root}/`) || path.includes("/node_modules/") || path === __filename) continue;
        return { file: relative(plan.root, path), place: `${site.getLineNumber()}:${site.getColumnNumber()}` };
      }
      return null;
    },
    count(kind, name) {
      const number = (counts.get(name) ?? 0) + 1;
      counts.set(name, number);
      if (number > MAX_REPEATS) return null;
      note(kind, `${name}#${number}`);
      return `${name}#${number}`;
    },
    chance: (text) => createHash("sha256").update(`${plan.seed} ${text}`).digest().readUInt32BE() / 2 ** 32,
    pathName(path) {
      if (typeof path !== "string" && !(path instanceof URL)) return "";
      const inside = relative(plan.root, resolve(path instanceof URL ? path.pathname : path));
      return inside.startsWith("..") || isAbsolute(inside) ? "outside the project" : steady(inside);
    },
  };
}

type Call = (...args: unknown[]) => unknown;

/** Replaces a method by one that looks the same, and decides when the original runs. */
export function intercept(
  owner: object,
  name: string,
  handle: (run: Call, args: unknown[], self: unknown) => unknown,
): void {
  const original: unknown = Reflect.get(owner, name);
  if (typeof original !== "function") return;
  const apply = (target: Call, self: unknown, args: unknown[]): unknown =>
    handle((...given) => Reflect.apply(target, self, given), args, self);
  Reflect.set(owner, name, new Proxy(original as Call, { apply }));
}

import { RE2JS } from "re2js";
import { z } from "zod";
import { messageOf } from "../errors";

/** Why a pattern cannot be used, or null if it can. */
export function patternProblem(source: string): string | null {
  try {
    RE2JS.compile(source);
    return null;
  } catch (error) {
    const unsupported = /\(\?<?[=!]|\\[1-9k]/.test(source) ? " Lookaround and backreferences are not supported." : "";
    return `${source} is not a valid pattern: ${messageOf(error).replace("error parsing regexp: ", "")}.${unsupported}`;
  }
}

export const pattern = z
  .string()
  .min(1, "An empty pattern would match everything.")
  .max(500, { abort: true, error: "A pattern is 500 characters at most." })
  .superRefine((source, context) => {
    const problem = patternProblem(source);
    if (problem) context.addIssue({ code: "custom", message: problem });
  });

export const patterns = z.array(pattern).max(200, "A list holds 200 patterns at most.");

/** Compiles patterns once for a linear-time engine. The result gives the first one found in a text. */
export function matcherOf(sources: readonly string[]): (text: string) => string | undefined {
  const compiled = sources.map((source) => RE2JS.compile(source));
  return (text) => compiled.find((each) => each.matcher(text).find())?.pattern();
}

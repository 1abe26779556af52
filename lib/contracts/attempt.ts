import { z } from "zod";

export const OPEN_STATUSES = ["pending", "investigating", "verifying"] as const;
export const END_STATUSES = [
  "fixed",
  "partial",
  "failed",
  "escalated",
  "environment",
  "not_reproduced",
  "cancelled",
] as const;

export const attemptStatus = z.enum([...OPEN_STATUSES, ...END_STATUSES]);
export type AttemptStatus = z.infer<typeof attemptStatus>;

export const endStatus = z.enum(END_STATUSES);
export type EndStatus = z.infer<typeof endStatus>;

export function isOpen(status: AttemptStatus): boolean {
  return OPEN_STATUSES.some((open) => open === status);
}

/** How one test, or one signature, of an attempt ended. */
export const testOutcome = z.enum([
  "fixed",
  "failed",
  "escalated",
  "environment",
  "not_reproduced",
  "cancelled",
  "not_attempted",
]);
export type TestOutcome = z.infer<typeof testOutcome>;

export const cause = z.enum(["test", "code", "environment", "unclear"]);
export type Cause = z.infer<typeof cause>;

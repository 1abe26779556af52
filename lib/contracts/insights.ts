import { z } from "zod";
import { attemptStatus } from "./attempt";
import { classification } from "./results";

export const reviewState = z.enum(["open", "merged", "closed"]);
export type ReviewState = z.infer<typeof reviewState>;

/** The sets of attempts that the statistics count. A list filtered by one holds exactly the rows behind its figure. */
export const attemptGroup = z.enum([
  "open",
  "ended",
  "decided",
  "succeeded",
  "refuted",
  "regressed",
  "confirmed",
  "proposed",
  "proven",
  "approved",
  "merged",
  "holding",
]);
export type AttemptGroup = z.infer<typeof attemptGroup>;

export const day = z.iso.date();

const periodEnd = z.union([day, z.date(), z.iso.datetime({ offset: true })], {
  error: "Give a day such as 2026-03-01, or a moment such as 2026-03-01T09:00:00Z.",
});

export const timeZone = z
  .string()
  .max(100)
  .refine((name) => {
    try {
      return Boolean(new Intl.DateTimeFormat("en-US", { timeZone: name }));
    } catch {
      return false;
    }
  }, "Give a time zone such as Europe/Paris.");

function oneOrMany<Value extends string>(one: z.ZodType<Value, Value>) {
  return z.preprocess((value: Value | readonly Value[]) => [value].flat(), z.array(one));
}

function commaList<Value extends string>(one: z.ZodType<Value, Value>) {
  return z.preprocess((text: string) => text.split(","), z.array(one)).optional();
}

/** Both ends are included. A day runs from midnight to midnight in `timeZone`, by default UTC. */
export const attemptScope = z.object({
  project: z.string().nullish(),
  from: periodEnd.nullish(),
  to: periodEnd.nullish(),
  timeZone: timeZone.nullish(),
  excludeScripted: z.boolean().nullish(),
});
export type AttemptScope = z.infer<typeof attemptScope>;

export const attemptFilter = attemptScope.extend({
  status: oneOrMany(attemptStatus).nullish(),
  group: oneOrMany(attemptGroup).nullish(),
  review: oneOrMany(reviewState).nullish(),
  /** Plain text, found anywhere in a test's name whatever its case. */
  testName: z.string().max(10_000).nullish(),
  testNumber: z.int32().nullish(),
  signature: z.string().nullish(),
  classification: classification.nullish(),
  /** Makes the filters by test pass over the tests that were only context. One by class always does. */
  workedOn: z.boolean().nullish(),
  reportId: z.string().nullish(),
  /** The first line of its error, as the statistics give it. */
  error: z.string().nullish(),
});
export type AttemptFilter = z.infer<typeof attemptFilter>;

/** The same filter as the text of a query string, where commas part a list. */
export const attemptQuery = attemptFilter.extend({
  status: commaList(attemptStatus),
  group: commaList(attemptGroup),
  review: commaList(reviewState),
  testNumber: z.coerce.number().pipe(z.int32()).optional(),
  excludeScripted: z.stringbool().optional(),
  workedOn: z.stringbool().optional(),
});

/** Gives only what a page shows, so that an attempt on 200 tests with long errors stays small. */
const brief = z.boolean().nullish();

export const listAttemptsInput = attemptFilter.extend({
  cursor: z
    .string()
    .regex(/^\d{1,14}_.+$/, "Pass on the nextCursor of the page before.")
    .nullish(),
  limit: z.int().positive().nullish(),
  brief,
});
export type ListAttemptsInput = z.infer<typeof listAttemptsInput>;

export const getAttemptInput = z.object({ id: z.string(), brief });
export type GetAttemptInput = z.infer<typeof getAttemptInput>;

export const flakeCostsInput = attemptScope
  .omit({ excludeScripted: true })
  .extend({ project: z.string(), owner: z.string().max(10_000).nullish() });
export type FlakeCostsInput = z.infer<typeof flakeCostsInput>;

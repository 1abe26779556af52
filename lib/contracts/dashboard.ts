import { z } from "zod";
import { projectName } from "./project-settings";
import { classification } from "./results";

const text = z.string().max(10_000);
/** For ranked lists: how many rows came before. */
const offset = z.int32().nonnegative().nullish();
/** For lists of runs: the last one seen. */
const place = z.object({ startedAt: z.date(), id: text }).nullish();

export const inProject = z.object({ project: projectName });
export type InProject = z.infer<typeof inProject>;

export const byId = inProject.extend({ id: text });
export type ById = z.infer<typeof byId>;

export const reportResult = z.enum(["failed", "incomplete", "flaky", "passed"]);

export const listReportsInput = inProject.extend({
  /** Found in the commit, run, branch or workflow. */
  search: text.nullish(),
  branch: text.nullish(),
  workflow: text.nullish(),
  result: reportResult.nullish(),
  cursor: place,
});
export type ListReportsInput = z.infer<typeof listReportsInput>;

export const reportFailuresInput = inProject.extend({
  reportId: text,
  /** Found in the test's name or the error. */
  search: text.nullish(),
  classification: classification.nullish(),
  signature: text.nullish(),
  cursor: offset,
});
export type ReportFailuresInput = z.infer<typeof reportFailuresInput>;

export const testKind = z.enum(["failed", "flaky", "quarantined"]);

export const listTestsInput = inProject.extend({
  /** Found in the name or the variant. */
  search: text.nullish(),
  kind: testKind.nullish(),
  owner: text.nullish(),
  cursor: offset,
  limit: z.int().min(1).max(200).nullish(),
});
export type ListTestsInput = z.infer<typeof listTestsInput>;

export const byTest = inProject.extend({ testNumber: z.int32() });
export type ByTest = z.infer<typeof byTest>;

export const testRunsInput = byTest.extend({ branch: text.nullish(), cursor: place });
export type TestRunsInput = z.infer<typeof testRunsInput>;

export const causeStanding = z.enum(["open", "known"]);

export const listCausesInput = inProject.extend({
  /** Found in the error's first line or the note. */
  search: text.nullish(),
  standing: causeStanding.nullish(),
  owner: text.nullish(),
  cursor: offset,
});
export type ListCausesInput = z.infer<typeof listCausesInput>;

export const bySignature = inProject.extend({ signature: text, cursor: offset });
export type BySignature = z.infer<typeof bySignature>;

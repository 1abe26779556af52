import { z } from "zod";
import { projectName } from "./project-settings";
import { classification } from "./results";

const text = z.string().max(10_000);
/** For ranked lists: how many rows came before. */
const offset = z.int32().nonnegative().nullish();

export const inProject = z.object({ project: projectName });
export type InProject = z.infer<typeof inProject>;

export const byId = inProject.extend({ id: text });
export type ById = z.infer<typeof byId>;

export const reportResult = z.enum(["failed", "flaky", "passed"]);

export const listReportsInput = inProject.extend({
  /** Found in the commit, run, branch or workflow. */
  search: text.nullish(),
  branch: text.nullish(),
  workflow: text.nullish(),
  result: reportResult.nullish(),
  cursor: z.object({ startedAt: z.date(), id: text }).nullish(),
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

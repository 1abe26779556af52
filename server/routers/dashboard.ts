import { z } from "zod";
import * as answers from "@/lib/contracts/answers";
import { notes } from "@/lib/contracts/attempt";
import {
  byId,
  bySignature,
  byTest,
  inProject,
  listCausesInput,
  listReportsInput,
  listTestsInput,
  reportFailuresInput,
  testRunsInput,
} from "@/lib/contracts/dashboard";
import { flakeCostsInput } from "@/lib/contracts/insights";
import { pattern } from "@/lib/contracts/pattern";
import { projectSettings } from "@/lib/contracts/project-settings";
import { getEvidence, getRequest } from "@/server/features/evidence";
import { getFlakeCosts } from "@/server/features/metrics";
import { previewSettings } from "@/server/features/notifications";
import { joinTests, partTest } from "@/server/features/uploads";
import { allow, byProjectName, router } from "./trpc";

import * as reports from "@/server/features/reports";
import * as tests from "@/server/features/tests";

const read = allow("read");

export const dashboardRouter = router({
  reports: read.input(listReportsInput).query(byProjectName(reports.listReports)),
  lanes: read.input(inProject).query(byProjectName(reports.listLanes)),
  report: read.input(byId).query(byProjectName(reports.getReport)),
  failureGroups: read.input(reportFailuresInput).query(byProjectName(reports.groupFailures)),
  failures: read.input(reportFailuresInput).query(byProjectName(reports.listFailures)),
  failureIds: read
    .input(reportFailuresInput)
    .query(byProjectName((deps, input) => reports.listFailureIds(deps, input))),
  failure: read.input(byId).query(byProjectName(tests.getFailure)),
  tests: read.input(listTestsInput).query(byProjectName(tests.listTests)),
  owners: read.input(inProject).query(byProjectName(tests.listOwners)),
  test: read.input(byTest).query(byProjectName(tests.getTest)),
  testRuns: read.input(testRunsInput).query(byProjectName(tests.listTestRuns)),
  causes: read.input(listCausesInput).query(byProjectName(tests.listCauses)),
  cause: read.input(bySignature).query(byProjectName(tests.getCause)),
  causeTests: read.input(bySignature).query(byProjectName(tests.listCauseTests)),
  flakeCosts: read.input(flakeCostsInput).query(byProjectName(getFlakeCosts)),
  home: read.input(inProject).query(byProjectName(reports.getHome)),
});

const failure = z.object({ failureId: z.string() });

export const evidenceRouter = router({
  get: allow("read")
    .input(failure)
    .query(({ ctx, input }) => getEvidence(ctx.deps, ctx.actor, input)),
  request: allow("read")
    .input(failure.extend({ requestId: z.string() }))
    .query(({ ctx, input }) => getRequest(ctx.deps, input)),
});

const test = z.union([inProject.extend({ testNumber: z.int32() }), z.object({ failureId: z.string() })]);
const terms = z.object({ reason: notes.min(1, "Give a reason."), expiresAt: z.coerce.date<Date | string>() });

export const triageRouter = router({
  matchNames: allow("read")
    .input(inProject.extend({ subject: z.enum(["test", "branch"]), patterns: z.array(pattern).max(200) }))
    .query(byProjectName(({ db }, input) => tests.matchNames(db, input))),
  preview: allow("admin")
    .input(inProject.extend({ settings: projectSettings.partial() }))
    .query(byProjectName(previewSettings)),
  quarantine: allow("engineer")
    .input(test.and(terms))
    .output(answers.quarantine)
    .mutation(byProjectName((deps, input, actor) => tests.quarantineTest(deps, actor, input))),
  liftQuarantine: allow("engineer")
    .input(test)
    .output(z.void())
    .mutation(byProjectName((deps, input, actor) => tests.liftQuarantine(deps, actor, input))),
  joinTests: allow("engineer")
    .input(byTest.extend({ otherNumber: z.int32() }))
    .output(answers.joinedTest)
    .mutation(byProjectName((deps, input, actor) => joinTests(deps, actor, input))),
  partTest: allow("engineer")
    .input(byTest)
    .output(z.void())
    .mutation(byProjectName((deps, input, actor) => partTest(deps, actor, input))),
  annotateCause: allow("engineer")
    .input(
      inProject.extend({
        signature: z.string(),
        note: notes.optional(),
        replaces: z.string().optional(),
        known: z.boolean().optional(),
      }),
    )
    .mutation(byProjectName((deps, input, actor) => tests.annotateCause(deps, actor, input))),
});

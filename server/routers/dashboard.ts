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
import * as dashboard from "@/server/dashboard";
import { allow, router } from "./trpc";

const read = allow("read");

export const dashboardRouter = router({
  reports: read.input(listReportsInput).query(({ ctx, input }) => dashboard.listReports(ctx.deps, input)),
  lanes: read.input(inProject).query(({ ctx, input }) => dashboard.listLanes(ctx.deps, input)),
  report: read.input(byId).query(({ ctx, input }) => dashboard.getReport(ctx.deps, input)),
  failureGroups: read.input(reportFailuresInput).query(({ ctx, input }) => dashboard.groupFailures(ctx.deps, input)),
  failures: read.input(reportFailuresInput).query(({ ctx, input }) => dashboard.listFailures(ctx.deps, input)),
  failureIds: read.input(reportFailuresInput).query(({ ctx, input }) => dashboard.listFailureIds(ctx.deps, input)),
  failure: read.input(byId).query(({ ctx, input }) => dashboard.getFailure(ctx.deps, input)),
  tests: read.input(listTestsInput).query(({ ctx, input }) => dashboard.listTests(ctx.deps, input)),
  test: read.input(byTest).query(({ ctx, input }) => dashboard.getTest(ctx.deps, input)),
  testRuns: read.input(testRunsInput).query(({ ctx, input }) => dashboard.listTestRuns(ctx.deps, input)),
  causes: read.input(listCausesInput).query(({ ctx, input }) => dashboard.listCauses(ctx.deps, input)),
  cause: read.input(bySignature).query(({ ctx, input }) => dashboard.getCause(ctx.deps, input)),
  causeTests: read.input(bySignature).query(({ ctx, input }) => dashboard.listCauseTests(ctx.deps, input)),
  home: read.input(inProject).query(({ ctx, input }) => dashboard.getHome(ctx.deps, input)),
});

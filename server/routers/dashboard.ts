import { byId, inProject, listReportsInput, reportFailuresInput } from "@/lib/contracts/dashboard";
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
});

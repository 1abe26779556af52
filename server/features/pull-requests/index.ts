import { applyFixJob, closeDraftsJob, publishFixJob } from "@/server/features/attempts";
import { type Background, eraseFrom, handle } from "@/server/platform";
import { finishApplying, finishDueApplying } from "./apply";
import { loadApps } from "./apps";
import { commentOnPull } from "./comment";
import { followUps } from "./follow-ups";
import { closeDrafts, closeDueDrafts, publishDueFixes, publishFix } from "./publish";
import { checkRerun, expireRegressionAlerts } from "./reruns";
import { refreshReviews } from "./reviews";

export { applyFix, describeApplied } from "./apply";
export { beginApp, finishApp, loadApps, removeApp, showApp } from "./apps";
export { reportCompleted } from "./follow-ups";
export { requestPublication } from "./publish";
export { hearOfReview, setReview } from "./reviews";

const afterReports = followUps({ rerun_check: checkRerun, comment: commentOnPull });

export const pullRequestsBackground: Background = {
  jobs: [
    handle(publishFixJob, publishFix),
    handle(closeDraftsJob, closeDrafts),
    handle(applyFixJob, finishApplying),
    ...afterReports.jobs,
  ],
  sweeps: [
    { name: "due-publications", everySeconds: 15, run: publishDueFixes },
    { name: "rejected-drafts", everySeconds: 15, run: closeDueDrafts },
    { name: "reproven-fixes", everySeconds: 60, run: finishDueApplying },
    { name: "apps", everySeconds: 15, run: loadApps },
    ...afterReports.sweeps,
    { name: "reviews", everySeconds: 300, run: (deps) => refreshReviews(deps) },
    { name: "regression-alerts", everySeconds: 3600, run: expireRegressionAlerts },
  ],
  // A follow-up goes with its report.
  erasers: [eraseFrom("PullComment")],
};

import { type Background, handle } from "@/server/platform";
import { checkRerun, expireRegressionAlerts } from "./check-rerun";
import { commentOnPull } from "./github/comment-on-pull";
import { publishDueFixes, publishFix } from "./github/publish-fix";
import { checkRerunJob, commentOnPullJob, publishFixJob } from "./jobs";
import { refreshReviews } from "./refresh-reviews";

export { budgetLeft, recordCost } from "./budget";
export { locateRepository } from "./github/locate";
export { requestPublication } from "./github/publish-fix";
export { receiveWebhook } from "./github/receive-webhook";
export { reportCompleted } from "./jobs";
export { type Acceptance, openAttempt } from "./open-attempt";
export { recordResult, recordSignature } from "./record-result";
export { resolveMode } from "./resolve-mode";
export { setReview } from "./set-review";
export { stopAttempt } from "./stop-attempt";
export { updateProgress } from "./update-progress";

export const remediationBackground: Background = {
  jobs: [handle(publishFixJob, publishFix), handle(checkRerunJob, checkRerun), handle(commentOnPullJob, commentOnPull)],
  sweeps: [
    { name: "due-publications", everySeconds: 15, run: publishDueFixes },
    { name: "reviews", everySeconds: 300, run: (deps) => refreshReviews(deps) },
    { name: "regression-alerts", everySeconds: 3600, run: expireRegressionAlerts },
  ],
};

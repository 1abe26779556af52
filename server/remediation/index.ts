import { type Background, handle } from "@/server/platform";
import { checkRerunJob, commentOnPullJob, publishFixJob } from "./jobs";

export { budgetLeft, recordCost } from "./budget";
export { reportCompleted } from "./jobs";
export { type Acceptance, openAttempt } from "./open-attempt";
export { recordResult, recordSignature } from "./record-result";
export { resolveMode } from "./resolve-mode";
export { stopAttempt } from "./stop-attempt";
export { updateProgress } from "./update-progress";

export const remediationBackground: Background = {
  jobs: [
    handle(publishFixJob, async () => {}),
    handle(checkRerunJob, async () => {}),
    handle(commentOnPullJob, async () => {}),
  ],
  sweeps: [],
};

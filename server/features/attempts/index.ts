import { type Background, eraseFrom } from "@/server/platform";
import { endOverdueAttempts } from "./steer";

export { renumberAttemptTests } from "./renumber";
export { acceptNotification, updateProgress } from "./agent-server";
export { budgetLeft } from "./budget";
export { describeRepair, observeForRunner, resolveMode, settingsFor } from "./describe-repair";
export { applyFixJob, closeDraftsJob, publishFixJob } from "./jobs";
export type { AttemptEvent } from "./lifecycle/next";
export { isUnanswered } from "./lifecycle/proposal";
export { type Acceptance, changeAttempt, openAttempt, rejectionsOf, resultsOf } from "./lifecycle/store";
export { allOf, ERROR_LINE, GROUPS, matching, periodOf, startOfDay, WORKED_ON } from "./pages/conditions";
export { type AttemptDetail, getAttempt, getPatch } from "./pages/get-attempt";
export { type AttemptPage, listAttempts } from "./pages/list-attempts";
export type { AttemptSummary } from "./pages/load-attempts";
export { approveProposal, rejectProposal } from "./proposals";
export { finishRepair, recordEvents } from "./record-events";
export { addNotes, admitToRepair, cancelAttempt } from "./requests";
export {
  admitMoreWork,
  cancelSession,
  endAsMended,
  handOver,
  proveOnNewTip,
  reopen,
  startSession,
  stopSession,
} from "./steer";

export const attemptsBackground: Background = {
  jobs: [],
  sweeps: [{ name: "overdue-attempts", everySeconds: 30, run: endOverdueAttempts }],
  erasers: [eraseFrom("Attempt", 100), eraseFrom("DailySpend")],
};

import type { Background } from "@/server/platform";
import { recoverLapsedWork } from "./recover-work";
import { forgetOldRunners } from "./runners";

export { acceptNotification } from "./accept-notification";
export { addNotes } from "./add-notes";
export { cancelAttempt } from "./cancel-attempt";
export { claimWork } from "./claim-work";
export { finishRepair } from "./finish-repair";
export { observeForRunner } from "./observe-for-runner";
export { pollWork } from "./poll-work";
export { recordEvents } from "./record-events";
export { releaseWork } from "./recover-work";
export { listRunners } from "./runners";
export { sendMessage } from "./send-message";
export { finishSetupCheck, getSetupStatus, requestSetupCheck } from "./setup-check";
export { getSession, listTurns, watchSession } from "./watch-session";

export const sessionsBackground: Background = {
  jobs: [],
  sweeps: [
    { name: "lapsed-leases", everySeconds: 5, run: recoverLapsedWork },
    { name: "old-runners", everySeconds: 3600, run: forgetOldRunners },
  ],
};

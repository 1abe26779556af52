import type { Background } from "@/server/platform";
import { recoverLapsedWork } from "./recover-work";
import { forgetOldRunners } from "./runners";
import { closeIdleTerminals } from "./terminals/close-terminal";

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
export { claimTerminal, hostTerminal } from "./terminals/claim-terminal";
export { closeTerminal, removeTerminal } from "./terminals/close-terminal";
export { finishTerminal } from "./terminals/end-terminal";
export { heardFromHooks } from "./terminals/heard-from-hooks";
export { getTerminal, listTerminals } from "./terminals/list-terminals";
export { openTerminal } from "./terminals/open-terminal";
export { proveAndPublish } from "./terminals/prove-and-publish";
export { findHookedSession, receiveHook } from "./terminals/receive-hook";
export { getSession, listTurns, watchSession } from "./watch-session";

export const sessionsBackground: Background = {
  jobs: [],
  sweeps: [
    { name: "lapsed-leases", everySeconds: 5, run: recoverLapsedWork },
    { name: "idle-terminals", everySeconds: 30, run: closeIdleTerminals },
    { name: "old-runners", everySeconds: 3600, run: forgetOldRunners },
  ],
};

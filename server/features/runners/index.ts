import { type Background, eraseFrom } from "@/server/platform";
import { recoverLapsedWork } from "./leases";
import { forgetOldRunners } from "./runners";

export { claimWork } from "./claim-work";
export { commitOnForge, lendGitToken } from "./forge-access";
export { excuseStall, pollWork, releaseWork } from "./leases";
export { listRunners, recordRunner, servedBy } from "./runners";
export { finishSetupCheck, getSetupStatus, requestSetupCheck } from "./setup-check";

export const runnersBackground: Background = {
  jobs: [],
  sweeps: [
    { name: "lapsed-leases", everySeconds: 5, run: recoverLapsedWork },
    { name: "old-runners", everySeconds: 3600, run: forgetOldRunners },
  ],
  erasers: [eraseFrom("SetupCheck")],
};

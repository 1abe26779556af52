import { dispatchBackground } from "@/server/dispatch";
import { evidenceBackground } from "@/server/evidence";
import { intakeBackground } from "@/server/intake";
import { type Background, platformBackground } from "@/server/platform";
import { remediationBackground } from "@/server/remediation";
import { sessionsBackground } from "@/server/sessions";

const layers = [intakeBackground, dispatchBackground, sessionsBackground, remediationBackground, evidenceBackground];

/** The product's jobs and sweeps, without the database's upkeep. */
export const PRODUCT_BACKGROUND: Background = {
  jobs: layers.flatMap((layer) => layer.jobs),
  sweeps: layers.flatMap((layer) => layer.sweeps),
};

export const ALL_BACKGROUND: Background = {
  jobs: PRODUCT_BACKGROUND.jobs,
  sweeps: [...PRODUCT_BACKGROUND.sweeps, ...platformBackground.sweeps],
};

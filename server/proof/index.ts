export { checkSetup } from "./check-setup";
export { describeResult } from "./describe-result";
export { openProof } from "./open-proof";
export { runProjectCode } from "./process/run-project-code";
export { sandboxStatus } from "./process/sandbox";
export type * from "./types";
export { verify } from "./verify";
export { verifyHere } from "./verify-here";

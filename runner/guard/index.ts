export { guardCommits } from "./guard-commits";
export type { GuardReport } from "./guard-patch";
export { changesProduct, guardPatch, testSideOf, warmGuard } from "./on-demand";
export { isTestFile, roleOf } from "./roles";

export { describeEscalation } from "./messages";
export type { WatcherState } from "./state";
export { readWatcherState } from "./state-file";
export { watcherHooks } from "./watcher-hooks";

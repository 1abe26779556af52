export { argvOf } from "./executor";
export { confinedExecutor, sandboxStatus, SOCKETS } from "./confined";
export type { Confinement, Executor, ProjectRun, ProjectRunResult } from "./executor";
export { copyInto, endTree, plainExecutor } from "./plain";
export { underCpuLoad, userEnv } from "./surroundings";

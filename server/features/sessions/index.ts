import { type Background, eraseFrom } from "@/server/platform";
import { expireTranscripts } from "./retention";

export {
  addCommand,
  addSystemTurn,
  addTurns,
  type Admission,
  failSession,
  moveCommands,
  sendMessage,
  UNFINISHED,
} from "./chat";
export {
  announce,
  asRepair,
  hold,
  isRepair,
  leaseLapsed,
  type LockedSession,
  lockLeased,
  lockSession,
  newLease,
  type RepairSession,
  sessionTopic,
  underLease,
  WORK_TOPIC,
} from "./locks";
export {
  askToStop,
  createSession,
  endSession,
  extendLeases,
  leaseSession,
  noteOnSession,
  queueSession,
  recoverSessions,
  removeSession,
  renewSession,
} from "./states";
export { getSession, listTurns, watchSession } from "./watch-session";

export const sessionsBackground: Background = {
  jobs: [],
  sweeps: [{ name: "old-transcripts", everySeconds: 3600, run: expireTranscripts }],
  erasers: [eraseFrom("Session", 10)],
};

import type { Background } from "@/server/platform";
import { clearAbandonedUploads } from "./accept-upload";
import { finishWaitingReports } from "./commit-report";
import { watchDisk } from "./disk-room";

export { startReader } from "./digest-in-worker";
export { diskWarning } from "./disk-room";
export { acceptUpload } from "./accept-upload";
export { joinTests, partTest } from "./identify-tests";

export const uploadsBackground: Background = {
  jobs: [],
  sweeps: [
    { name: "waiting-shards", everySeconds: 2, run: finishWaitingReports },
    { name: "disk", everySeconds: 15, run: watchDisk },
    { name: "abandoned-uploads", everySeconds: 900, run: clearAbandonedUploads },
  ],
};

import { defineJob } from "@/server/platform";

/** Something in the queue may be ready. Which one goes first is decided anew, so the job names none. */
export const queueChanged = defineJob("notification-queue-changed", {});

/** Signalled in this process when a send ends. */
export const SEND_ENDED = "notification-send-ended";

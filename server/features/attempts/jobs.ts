import { z } from "zod";
import { defineJob } from "@/server/platform";

export const publishFixJob = defineJob("publish-fix", { attemptId: z.string() });
export const closeDraftsJob = defineJob("close-drafts", { attemptId: z.string() });
export const applyFixJob = defineJob("apply-fix", { attemptId: z.string() });

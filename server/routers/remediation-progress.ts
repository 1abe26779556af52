import { z } from "zod";
import { progressInput } from "@/lib/contracts/attempt";
import { updateProgress } from "@/server/remediation";
import { cancelAttempt } from "@/server/sessions";
import { allow, router } from "./trpc";

export const remediationProgress = router({
  updateProgress: allow("runner")
    .input(progressInput)
    .mutation(({ ctx, input }) => updateProgress(ctx.deps, ctx.actor, input)),
  cancel: allow("engineer")
    .input(z.object({ id: z.string() }))
    .mutation(({ ctx, input }) => cancelAttempt(ctx.deps, ctx.actor, input)),
});

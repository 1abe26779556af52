import { getAttemptInput, listAttemptsInput } from "@/lib/contracts/insights";
import { getAttempt, listAttempts } from "@/server/insights";
import { allow, router } from "./trpc";

export const remediationViews = router({
  list: allow("read")
    .input(listAttemptsInput.nullish())
    .query(({ ctx, input }) => listAttempts(ctx.deps, input ?? {})),
  getById: allow("read")
    .input(getAttemptInput)
    .query(({ ctx, input }) => getAttempt(ctx.deps, input)),
});

import { attemptScope, getAttemptInput, listAttemptsInput } from "@/lib/contracts/insights";
import { getAttempt, getStats, listAttempts } from "@/server/insights";
import { allow, router } from "./trpc";

export const remediationViews = router({
  list: allow("read")
    .input(listAttemptsInput.default({}))
    .query(({ ctx, input }) => listAttempts(ctx.deps, input)),
  getById: allow("read")
    .input(getAttemptInput)
    .query(({ ctx, input }) => getAttempt(ctx.deps, input)),
  getStats: allow("read")
    .input(attemptScope.nullish())
    .query(({ ctx, input }) => getStats(ctx.deps, input ?? {})),
});

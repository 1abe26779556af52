import { z } from "zod";
import * as answers from "@/lib/contracts/answers";
import { approveInput, progressInput, rejectInput } from "@/lib/contracts/attempt";
import { attemptScope, getAttemptInput, listAttemptsInput } from "@/lib/contracts/insights";
import { notificationAnswer, notificationPayload } from "@/lib/contracts/notification";
import {
  acceptNotification,
  approveProposal,
  cancelAttempt,
  getAttempt,
  listAttempts,
  rejectProposal,
  updateProgress,
} from "@/server/features/attempts";
import { getStats } from "@/server/features/metrics";
import { requestFix } from "@/server/features/notifications";
import { applyFix, requestPublication, setReview } from "@/server/features/pull-requests";
import { allow, byProjectName, router } from "./trpc";

const fixRequest = z.object({
  failureIds: z
    .array(z.string().regex(/^[\w-]{1,100}$/, "This is not a failure's id."))
    .min(1, "Choose at least one failure.")
    .max(10_000, "A request may name 10,000 failures at most."),
  notes: z.string().max(10_000, "Notes may be 10,000 characters long at most.").nullish(),
});

const attempt = z.object({ id: z.string() });

export const remediationRouter = router({
  request: allow("engineer")
    .input(fixRequest)
    .output(answers.requestResult)
    .mutation(({ ctx, input }) => requestFix(ctx.deps, ctx.actor, input)),

  updateProgress: allow("runner")
    .input(progressInput)
    .output(answers.progressAnswer)
    .mutation(({ ctx, input }) => updateProgress(ctx.deps, ctx.actor, input)),
  cancel: allow("engineer")
    .input(attempt)
    .output(z.void())
    .mutation(({ ctx, input }) => cancelAttempt(ctx.deps, ctx.actor, input)),
  approve: allow("engineer")
    .input(approveInput)
    .output(answers.proposalAnswer)
    .mutation(({ ctx, input }) => approveProposal(ctx.deps, ctx.actor, input)),
  reject: allow("engineer")
    .input(rejectInput)
    .output(answers.proposalAnswer)
    .mutation(({ ctx, input }) => rejectProposal(ctx.deps, ctx.actor, input)),
  publish: allow("engineer")
    .input(attempt)
    .mutation(({ ctx, input }) => requestPublication(ctx.deps, ctx.actor, input)),
  setReview: allow("engineer")
    .input(attempt.extend({ review: z.enum(["open", "merged", "closed"]) }))
    .output(z.void())
    .mutation(({ ctx, input }) => setReview(ctx.deps, ctx.actor, input)),

  list: allow("read")
    .input(listAttemptsInput.default({}))
    .output(answers.attemptPage)
    .query(byProjectName(listAttempts)),
  getById: allow("read").input(getAttemptInput).output(answers.attemptDetail).query(byProjectName(getAttempt)),
  getStats: allow("read")
    .input(attemptScope.nullish().transform((scope) => scope ?? {}))
    .output(answers.stats)
    .query(byProjectName(getStats)),
});

/** tRPC reserves the word `apply`, so the root router names this by its whole path. */
export const applyProcedure = allow("engineer")
  .input(attempt)
  .output(z.object({ branch: z.string(), commit: z.string().nullable() }))
  .mutation(({ ctx, input }) => applyFix(ctx.deps, ctx.actor, input));

export const testFailuresRouter = router({
  notify: allow("notify")
    .input(notificationPayload)
    .output(notificationAnswer)
    .mutation(({ ctx, input }) => acceptNotification(ctx.deps, ctx.actor, input)),
});

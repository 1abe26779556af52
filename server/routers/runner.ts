import { runnerCalls as calls } from "@/lib/contracts/runner";
import { finishRepair, observeForRunner, recordEvents } from "@/server/features/attempts";
import {
  claimWork,
  commitOnForge,
  excuseStall,
  finishSetupCheck,
  lendGitToken,
  pollWork,
  releaseWork,
} from "@/server/features/runners";
import { claimTerminal, finishTerminal, heardFromHooks, hostTerminal } from "@/server/features/terminals";
import { allow, router } from "./trpc";

const runner = allow("runner").use(({ ctx, next }) => excuseStall(ctx.deps).then(() => next()));

export const runnerRouter = router({
  claim: runner.input(calls.claim.input).mutation(({ ctx, input, signal }) => claimWork(ctx.deps, input, signal)),
  poll: runner.input(calls.poll.input).mutation(({ ctx, input, signal }) => pollWork(ctx.deps, input, signal)),
  emit: runner.input(calls.emit.input).mutation(({ ctx, input }) => recordEvents(ctx.deps, input)),
  observe: runner.input(calls.observe.input).mutation(({ ctx, input }) => observeForRunner(ctx.deps, input)),
  gitToken: runner.input(calls.gitToken.input).mutation(({ ctx, input }) => lendGitToken(ctx.deps, input)),
  commit: runner.input(calls.commit.input).mutation(({ ctx, input }) => commitOnForge(ctx.deps, input)),
  finish: runner.input(calls.finish.input).mutation(({ ctx, input }) => finishRepair(ctx.deps, input)),
  finishCheck: runner.input(calls.finishCheck.input).mutation(({ ctx, input }) => finishSetupCheck(ctx.deps, input)),
  release: runner.input(calls.release.input).mutation(({ ctx, input }) => releaseWork(ctx.deps, input)),
  claimTerminal: runner
    .input(calls.claimTerminal.input)
    .mutation(({ ctx, input, signal }) => claimTerminal(ctx.deps, input, signal)),
  hostTerminal: runner
    .input(calls.hostTerminal.input)
    .mutation(({ ctx, input }) => hostTerminal(ctx.deps, ctx.actor, input)),
  heard: runner.input(calls.heard.input).mutation(({ ctx, input, signal }) => heardFromHooks(ctx.deps, input, signal)),
  endTerminal: runner.input(calls.endTerminal.input).mutation(({ ctx, input }) => finishTerminal(ctx.deps, input)),
});

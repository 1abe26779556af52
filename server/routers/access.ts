import { acceptInviteInput, createTokenInput } from "@/lib/contracts/access";
import { acceptInvite, createToken } from "@/server/access";
import { allow, publicProcedure, router } from "./trpc";

export const accessRouter = router({
  me: allow("read").query(({ ctx }) => ctx.actor),
  acceptInvite: publicProcedure.input(acceptInviteInput).mutation(({ ctx, input }) => acceptInvite(ctx.deps, input)),
  createToken: allow("admin")
    .input(createTokenInput)
    .mutation(({ ctx, input }) => createToken(ctx.deps, ctx.actor, input)),
});

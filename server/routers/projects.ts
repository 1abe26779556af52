import { z } from "zod";
import { projectName } from "@/lib/contracts/project-settings";
import { createProject, listProjects, summarizeOpenAlerts } from "@/server/settings";
import { allow, router } from "./trpc";

export const projectsRouter = router({
  list: allow("read").query(({ ctx }) => listProjects(ctx.deps.db)),
  create: allow("admin")
    .input(z.object({ name: projectName }))
    .mutation(({ ctx, input }) => createProject(ctx.deps, ctx.actor, input.name)),
  openAlerts: allow("read").query(({ ctx }) => summarizeOpenAlerts(ctx.deps.db)),
  publicUrl: allow("read").query(({ ctx }) => ctx.deps.publicUrl),
});

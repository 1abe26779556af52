import { z } from "zod";
import { projectName, projectSettings } from "@/lib/contracts/project-settings";
import { getConfig, updateConfig } from "@/server/settings";
import { allow, router } from "./trpc";

const project = projectName.default("default");

export const configRouter = router({
  get: allow("read")
    .input(z.object({ project }).prefault({}))
    .query(({ ctx, input }) => getConfig(ctx.deps.db, input.project)),
  update: allow("admin")
    .input(z.object({ project, settings: projectSettings.partial(), version: z.number().int().optional() }))
    .mutation(({ ctx, input }) => updateConfig(ctx.deps, ctx.actor, input)),
});

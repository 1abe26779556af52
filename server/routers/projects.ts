import { z } from "zod";
import * as answers from "@/lib/contracts/answers";
import { auditPaging } from "@/lib/contracts/access";
import { projectName, projectSettings } from "@/lib/contracts/project-settings";
import { serverSettings } from "@/lib/contracts/server-settings";
import { listAudit } from "@/server/features/access";
import { summarizeOpenAlerts } from "@/server/features/alerts";
import {
  createProject,
  deleteProject,
  getProgress,
  getServerConfig,
  identify,
  listProjects,
  nameProjects,
  renameProject,
  showConfig,
  updateConfig,
  updateServerConfig,
} from "@/server/features/projects";
import { beginApp, removeApp, showApp } from "@/server/features/pull-requests";
import { getSetupStatus, listRunners, requestSetupCheck } from "@/server/features/runners";
import { allow, byProjectName, router } from "./trpc";

export const projectsRouter = router({
  list: allow("read").query(({ ctx }) => listProjects(ctx.deps.db)),
  create: allow("admin")
    .input(z.object({ name: projectName }))
    .output(answers.namedProject)
    .mutation(({ ctx, input }) => createProject(ctx.deps, ctx.actor, input.name)),
  rename: allow("admin")
    .input(z.object({ name: projectName, newName: projectName }))
    .output(answers.namedProject)
    .mutation(({ ctx, input }) => renameProject(ctx.deps, ctx.actor, input)),
  delete: allow("admin")
    .input(z.object({ name: projectName }))
    .output(z.void())
    .mutation(({ ctx, input }) => deleteProject(ctx.deps, ctx.actor, input)),
  progress: allow("read")
    .input(z.object({ project: projectName }))
    .query(byProjectName(({ db }, input) => getProgress(db, input.projectId))),
  openAlerts: allow("read").query(({ ctx }) => summarizeOpenAlerts(ctx.deps.db)),
  publicUrl: allow("read").query(({ ctx }) => ctx.deps.publicUrl),
});

const project = projectName.default("default");
const version = z.number().int().optional();

export const configRouter = router({
  get: allow("read")
    .input(z.object({ project }).prefault({}))
    .output(answers.projectConfig)
    .query(({ ctx, input }) => showConfig(ctx.deps, ctx.actor, input.project)),
  update: allow("admin")
    .input(z.object({ project, settings: projectSettings.partial(), version }))
    .output(answers.projectConfig)
    .mutation(({ ctx, input }) => updateConfig(ctx.deps, ctx.actor, input)),
  history: allow("read")
    .input(auditPaging.extend({ project }).prefault({}))
    .query(async ({ ctx: { deps }, input }) =>
      listAudit(deps.db, { ...(await identify(deps.db, input)), action: "config.updated" }),
    ),

  getServer: allow("admin").query(({ ctx }) => getServerConfig(ctx.deps.db)),
  updateServer: allow("admin")
    .input(z.object({ settings: serverSettings.partial(), version }))
    .output(answers.serverConfig)
    .mutation(({ ctx, input }) => updateServerConfig(ctx.deps, ctx.actor, input)),
  serverHistory: allow("admin")
    .input(auditPaging.prefault({}))
    .query(({ ctx, input }) => listAudit(ctx.deps.db, { ...input, action: "server_config.updated" })),
});

const inProject = z.object({ project: projectName });

const ofForge = z.object({ forge: z.string() });
const organization = z
  .string()
  .trim()
  .regex(/^[\w-]{0,100}$/, "Give the name as it stands in the organization's address.");

export const setupRouter = router({
  app: allow("admin")
    .input(ofForge)
    .query(({ ctx, input }) => showApp(ctx.deps, input)),
  beginApp: allow("admin")
    .input(ofForge.extend({ organization }))
    .mutation(({ ctx, input }) => beginApp(ctx.deps, ctx.actor, input)),
  removeApp: allow("admin")
    .input(ofForge)
    .mutation(({ ctx, input }) => removeApp(ctx.deps, ctx.actor, input)),
  runners: allow("read").query(async ({ ctx }) => nameProjects(ctx.deps.db, await listRunners(ctx.deps))),
  status: allow("read").input(inProject).query(byProjectName(getSetupStatus)),
  tryOnRunner: allow("admin")
    .input(inProject)
    .mutation(byProjectName((deps, input, actor) => requestSetupCheck(deps, actor, input))),
});

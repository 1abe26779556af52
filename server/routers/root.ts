import { accessRouter } from "./access";
import { auditRouter } from "./audit";
import { configRouter } from "./config";
import { dashboardRouter } from "./dashboard";
import { evidenceRouter } from "./evidence";
import { healthRouter } from "./health";
import { notifierRouter } from "./notifier";
import { projectsRouter } from "./projects";
import { rateLimiterRouter } from "./rate-limiter";
import { remediationProgress } from "./remediation-progress";
import { remediationRequests } from "./remediation-requests";
import { remediationViews } from "./remediation-views";
import { runnerRouter } from "./runner";
import { sessionsRouter } from "./sessions";
import { setupRouter } from "./setup";
import { terminalsRouter } from "./terminals";
import { testFailuresRouter } from "./test-failures";
import { triageRouter } from "./triage";
import { mergeRouters, router } from "./trpc";

export const appRouter = router({
  access: accessRouter,
  audit: auditRouter,
  config: configRouter,
  dashboard: dashboardRouter,
  evidence: evidenceRouter,
  health: healthRouter,
  notifier: notifierRouter,
  projects: projectsRouter,
  rateLimiter: rateLimiterRouter,
  remediation: mergeRouters(remediationRequests, remediationProgress, remediationViews),
  runner: runnerRouter,
  sessions: sessionsRouter,
  setup: setupRouter,
  terminals: terminalsRouter,
  testFailures: testFailuresRouter,
  triage: triageRouter,
});

export type AppRouter = typeof appRouter;

import { z } from "zod";
import { pattern } from "./pattern";

export const projectName = z
  .string()
  .regex(/^[A-Za-z0-9][\w.-]{0,99}$/, "A project name is up to 100 letters, digits, dots, dashes and underscores.");

const whole = (min: number, max: number): z.ZodNumber => z.number().int().min(min).max(max);
const percent = z.number().min(0).max(100);
const patterns = z.array(pattern).max(200);
const line = z.string().trim().max(2000);

/** What a runner needs to repair a project. */
export const repairSettings = z.object({
  repository: line.refine((value) => !value.startsWith("-"), "A repository is a git URL or a path."),
  defaultBranch: line.min(1),
  workingDirectory: line.refine(
    (value) => !/^[/\\]|(^|[/\\])\.\.([/\\]|$)/.test(value),
    "The folder must lie inside the repository.",
  ),
  framework: z.enum(["playwright", "vitest", "jest", "command"]),
  setupCommand: line,
  testCommand: line,
  mode: z.enum(["auto", "diagnose", "branch", "pull-request"]),
  model: line,
  maxSignatures: whole(1, 20),
  maxTestsPerSignature: whole(1, 100),
  maxRounds: whole(1, 3),
  maxTurns: whole(1, 1000),
  maxMinutes: z.number().positive().max(600),
  maxCostUsd: z.number().positive().max(1000),
  proofMaxRuns: whole(13, 10_000),
  proofMaxMinutes: z.number().positive().max(1440),
});
export type RepairSettings = z.infer<typeof repairSettings>;

export const projectSettings = z.strictObject({
  enabled: z.boolean(),
  minFailedTests: whole(0, 1_000_000),
  failureRate: percent,
  includeFlaky: z.boolean(),
  onlyNewFailures: z.boolean(),
  criticalPatterns: patterns,
  exclusionPatterns: patterns,
  branchPatterns: patterns,
  outageRate: percent,
  outageMinTests: whole(1, 1_000_000),
  cooldownSeconds: whole(0, 2_592_000),
  queueDuringCooldown: z.boolean(),
  retryBaseSeconds: z.number().min(0).max(86_400),
  retryMaxAttempts: whole(1, 100),
  retryBackoff: z.enum(["exponential", "linear"]),
  maxUnsuccessfulAttempts: whole(1, 100),
  maxFixesInReview: whole(1, 1000),
  maxNotifiedTests: whole(1, 2000),
  alertOnNewBreak: z.boolean(),
  historyResults: whole(1, 500),
  historyDays: whole(1, 365),
  persistentAfter: whole(2, 100),
  flakyAfterFlips: whole(2, 100),
  shardWaitSeconds: whole(1, 86_400),
  regressionDays: whole(1, 365),
  retentionDays: whole(1, 3650),
  attachmentRetentionDays: whole(1, 3650),
  dailyBudgetUsd: z.number().min(0).max(100_000),
  commentOnPullRequests: z.boolean(),
  ...repairSettings.shape,
});
export type ProjectSettings = z.infer<typeof projectSettings>;

export const DEFAULT_PROJECT_SETTINGS: ProjectSettings = {
  enabled: true,
  minFailedTests: 1,
  failureRate: 0,
  includeFlaky: false,
  onlyNewFailures: false,
  criticalPatterns: [],
  exclusionPatterns: [],
  branchPatterns: [],
  outageRate: 50,
  outageMinTests: 20,
  cooldownSeconds: 900,
  queueDuringCooldown: false,
  retryBaseSeconds: 30,
  retryMaxAttempts: 5,
  retryBackoff: "exponential",
  maxUnsuccessfulAttempts: 2,
  maxFixesInReview: 3,
  maxNotifiedTests: 200,
  alertOnNewBreak: false,
  historyResults: 50,
  historyDays: 30,
  persistentAfter: 3,
  flakyAfterFlips: 3,
  shardWaitSeconds: 600,
  regressionDays: 14,
  retentionDays: 90,
  attachmentRetentionDays: 14,
  dailyBudgetUsd: 20,
  commentOnPullRequests: true,
  repository: "",
  defaultBranch: "main",
  workingDirectory: "",
  framework: "playwright",
  setupCommand: "",
  testCommand: "",
  mode: "auto",
  model: "",
  maxSignatures: 3,
  maxTestsPerSignature: 10,
  maxRounds: 3,
  maxTurns: 60,
  maxMinutes: 20,
  maxCostUsd: 2,
  proofMaxRuns: 600,
  proofMaxMinutes: 60,
};

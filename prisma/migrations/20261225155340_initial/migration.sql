-- CreateEnum
CREATE TYPE "Role" AS ENUM ('viewer', 'engineer', 'admin');

-- CreateEnum
CREATE TYPE "TokenScope" AS ENUM ('upload', 'read', 'engineer', 'runner', 'admin');

-- CreateEnum
CREATE TYPE "NotificationState" AS ENUM ('waiting', 'sending', 'accepted', 'refused', 'skipped', 'replaced', 'failed');

-- CreateEnum
CREATE TYPE "Hold" AS ENUM ('disabled', 'retry', 'cooldown', 'review_cap', 'global_limit', 'degraded');

-- CreateEnum
CREATE TYPE "AttachmentKind" AS ENUM ('trace', 'capture', 'image', 'video', 'text', 'binary');

-- CreateEnum
CREATE TYPE "Classification" AS ENUM ('NEW', 'PERSISTENT', 'RECURRING', 'FLAKY');

-- CreateEnum
CREATE TYPE "ReportState" AS ENUM ('receiving', 'waiting', 'complete');

-- CreateEnum
CREATE TYPE "DecisionAction" AS ENUM ('notify', 'queue', 'skip', 'wait');

-- CreateEnum
CREATE TYPE "AttemptStatus" AS ENUM ('pending', 'investigating', 'verifying', 'fixed', 'partial', 'failed', 'escalated', 'environment', 'not_reproduced', 'cancelled');

-- CreateEnum
CREATE TYPE "TestOutcome" AS ENUM ('fixed', 'failed', 'escalated', 'environment', 'not_reproduced', 'cancelled', 'not_attempted');

-- CreateEnum
CREATE TYPE "ReviewState" AS ENUM ('open', 'merged', 'closed');

-- CreateEnum
CREATE TYPE "WorkState" AS ENUM ('queued', 'running', 'ended');

-- CreateEnum
CREATE TYPE "CommandStatus" AS ENUM ('COMMANDED', 'PROCESSING', 'COMPLETE', 'FAILED');

-- CreateTable
CREATE TABLE "User" (
    "id" TEXT NOT NULL,
    "email" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "passwordHash" TEXT,
    "role" "Role" NOT NULL,
    "loginVersion" INTEGER NOT NULL DEFAULT 0,
    "createdAt" TIMESTAMP(3) NOT NULL,
    "passwordSetAt" TIMESTAMP(3),
    "lastLoginAt" TIMESTAMP(3),
    "disabledAt" TIMESTAMP(3),

    CONSTRAINT "User_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "LoginThrottle" (
    "key" TEXT NOT NULL,
    "tries" INTEGER NOT NULL,
    "until" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "LoginThrottle_pkey" PRIMARY KEY ("key")
);

-- CreateTable
CREATE TABLE "Token" (
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "scope" "TokenScope" NOT NULL,
    "project" TEXT,
    "createdBy" TEXT NOT NULL,
    "createdAt" TIMESTAMP(3) NOT NULL,
    "lastUsedAt" TIMESTAMP(3),
    "revokedAt" TIMESTAMP(3),

    CONSTRAINT "Token_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Invite" (
    "id" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "role" "Role" NOT NULL,
    "note" TEXT NOT NULL DEFAULT '',
    "firstAdmin" BOOLEAN NOT NULL DEFAULT false,
    "createdAt" TIMESTAMP(3) NOT NULL,
    "expiresAt" TIMESTAMP(3) NOT NULL,
    "usedAt" TIMESTAMP(3),

    CONSTRAINT "Invite_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "AuditEvent" (
    "id" SERIAL NOT NULL,
    "at" TIMESTAMP(3) NOT NULL,
    "actorKind" TEXT NOT NULL,
    "actorId" TEXT,
    "actorName" TEXT NOT NULL,
    "action" TEXT NOT NULL,
    "project" TEXT,
    "targetId" TEXT,
    "before" JSONB,
    "after" JSONB,

    CONSTRAINT "AuditEvent_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Notification" (
    "id" TEXT NOT NULL,
    "project" TEXT NOT NULL,
    "reportId" TEXT NOT NULL,
    "workflow" TEXT NOT NULL,
    "branch" TEXT NOT NULL,
    "state" "NotificationState" NOT NULL,
    "hold" "Hold",
    "reason" TEXT NOT NULL,
    "severity" INTEGER NOT NULL,
    "automatic" BOOLEAN NOT NULL,
    "urgent" BOOLEAN NOT NULL DEFAULT false,
    "payload" JSONB,
    "requestedBy" TEXT,
    "notes" TEXT,
    "sends" INTEGER NOT NULL DEFAULT 0,
    "mayHaveArrived" BOOLEAN NOT NULL DEFAULT false,
    "lastError" TEXT,
    "createdAt" TIMESTAMP(3) NOT NULL,
    "sentAt" TIMESTAMP(3),
    "leaseUntil" TIMESTAMP(3),
    "retryAt" TIMESTAMP(3),
    "endedAt" TIMESTAMP(3),
    "dismissedAt" TIMESTAMP(3),

    CONSTRAINT "Notification_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "NotificationTest" (
    "notificationId" TEXT NOT NULL,
    "failureId" TEXT NOT NULL,
    "testNumber" INTEGER NOT NULL,
    "signature" TEXT NOT NULL,
    "critical" BOOLEAN NOT NULL,
    "requested" BOOLEAN NOT NULL,

    CONSTRAINT "NotificationTest_pkey" PRIMARY KEY ("notificationId","failureId")
);

-- CreateTable
CREATE TABLE "NotificationSend" (
    "id" TEXT NOT NULL,
    "endedAt" TIMESTAMP(3) NOT NULL,
    "ok" BOOLEAN NOT NULL,
    "durationMs" INTEGER NOT NULL,

    CONSTRAINT "NotificationSend_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "AgentServerHealth" (
    "id" INTEGER NOT NULL DEFAULT 1,
    "failuresInARow" INTEGER NOT NULL DEFAULT 0,
    "lastError" TEXT,
    "degradedSince" TIMESTAMP(3),
    "probedAt" TIMESTAMP(3),

    CONSTRAINT "AgentServerHealth_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "AlertDelivery" (
    "alertId" TEXT NOT NULL,
    "dueAt" TIMESTAMP(3) NOT NULL,
    "failures" INTEGER NOT NULL DEFAULT 0,

    CONSTRAINT "AlertDelivery_pkey" PRIMARY KEY ("alertId")
);

-- CreateTable
CREATE TABLE "Attachment" (
    "id" TEXT NOT NULL,
    "project" TEXT NOT NULL,
    "failureId" TEXT NOT NULL,
    "position" INTEGER NOT NULL,
    "name" TEXT NOT NULL,
    "kind" "AttachmentKind" NOT NULL,
    "contentType" TEXT NOT NULL,
    "size" INTEGER NOT NULL,
    "createdAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "Attachment_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Test" (
    "project" TEXT NOT NULL,
    "number" INTEGER NOT NULL,
    "key" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "file" TEXT NOT NULL,
    "titlePath" TEXT[],
    "variant" TEXT NOT NULL,

    CONSTRAINT "Test_pkey" PRIMARY KEY ("project","number")
);

-- CreateTable
CREATE TABLE "Report" (
    "id" TEXT NOT NULL,
    "project" TEXT NOT NULL,
    "workflow" TEXT NOT NULL,
    "runId" TEXT,
    "runAttempt" INTEGER,
    "branch" TEXT NOT NULL,
    "commit" TEXT,
    "pr" INTEGER,
    "runUrl" TEXT,
    "reportUrl" TEXT,
    "format" TEXT NOT NULL,
    "state" "ReportState" NOT NULL,
    "startedAt" TIMESTAMP(3) NOT NULL,
    "createdAt" TIMESTAMP(3) NOT NULL,
    "durationMs" INTEGER,
    "shardTotal" INTEGER,
    "testDir" TEXT,
    "total" INTEGER NOT NULL,
    "passed" INTEGER NOT NULL,
    "failed" INTEGER NOT NULL,
    "flaky" INTEGER NOT NULL,
    "skipped" INTEGER NOT NULL,
    "notRun" INTEGER NOT NULL DEFAULT 0,
    "runErrors" TEXT[],
    "warnings" TEXT[],
    "decisionAction" "DecisionAction",
    "decisionCode" TEXT,
    "decisionReason" TEXT,

    CONSTRAINT "Report_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ReportResults" (
    "reportId" TEXT NOT NULL,
    "firstTest" INTEGER NOT NULL,
    "lastTest" INTEGER NOT NULL,
    "outcomes" BYTEA NOT NULL,
    "durations" BYTEA NOT NULL,

    CONSTRAINT "ReportResults_pkey" PRIMARY KEY ("reportId")
);

-- CreateTable
CREATE TABLE "DailyResults" (
    "project" TEXT NOT NULL,
    "day" DATE NOT NULL,
    "counts" BYTEA NOT NULL,

    CONSTRAINT "DailyResults_pkey" PRIMARY KEY ("project","day")
);

-- CreateTable
CREATE TABLE "Upload" (
    "fingerprint" TEXT NOT NULL,
    "reportId" TEXT NOT NULL,
    "shardIndex" INTEGER,
    "createdAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "Upload_pkey" PRIMARY KEY ("fingerprint")
);

-- CreateTable
CREATE TABLE "Failure" (
    "id" TEXT NOT NULL,
    "project" TEXT NOT NULL,
    "reportId" TEXT NOT NULL,
    "testNumber" INTEGER NOT NULL,
    "startedAt" TIMESTAMP(3) NOT NULL,
    "position" INTEGER NOT NULL DEFAULT 0,
    "passedOnRetry" BOOLEAN NOT NULL,
    "signature" TEXT NOT NULL,
    "message" TEXT NOT NULL,
    "stack" TEXT,
    "snippet" TEXT,
    "line" INTEGER,
    "durationMs" INTEGER NOT NULL,
    "retries" INTEGER NOT NULL,
    "classification" "Classification" NOT NULL,
    "reason" TEXT NOT NULL,
    "previousFailures" INTEGER NOT NULL,
    "firstSeen" TIMESTAMP(3) NOT NULL,
    "lastSeen" TIMESTAMP(3) NOT NULL,
    "failureRate" DOUBLE PRECISION NOT NULL,
    "lastPassCommit" TEXT,
    "firstFailCommit" TEXT,
    "quarantined" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "Failure_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Cause" (
    "project" TEXT NOT NULL,
    "signature" TEXT NOT NULL,
    "summary" TEXT NOT NULL,
    "firstSeen" TIMESTAMP(3) NOT NULL,
    "lastSeen" TIMESTAMP(3) NOT NULL,
    "note" TEXT NOT NULL DEFAULT '',
    "known" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "Cause_pkey" PRIMARY KEY ("project","signature")
);

-- CreateTable
CREATE TABLE "Quarantine" (
    "id" TEXT NOT NULL,
    "project" TEXT NOT NULL,
    "testNumber" INTEGER NOT NULL,
    "signatures" TEXT[],
    "reason" TEXT NOT NULL,
    "createdBy" TEXT NOT NULL,
    "createdAt" TIMESTAMP(3) NOT NULL,
    "expiresAt" TIMESTAMP(3) NOT NULL,
    "liftedAt" TIMESTAMP(3),

    CONSTRAINT "Quarantine_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Alert" (
    "id" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "openKey" TEXT,
    "project" TEXT,
    "title" TEXT NOT NULL,
    "detail" TEXT NOT NULL,
    "path" TEXT,
    "openedAt" TIMESTAMP(3) NOT NULL,
    "clearedAt" TIMESTAMP(3),
    "openingSentAt" TIMESTAMP(3),
    "clearingSentAt" TIMESTAMP(3),

    CONSTRAINT "Alert_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Attempt" (
    "id" TEXT NOT NULL,
    "project" TEXT NOT NULL,
    "notificationId" TEXT NOT NULL,
    "reportId" TEXT,
    "workflow" TEXT NOT NULL,
    "branch" TEXT NOT NULL,
    "commit" TEXT,
    "pr" INTEGER,
    "sessionId" TEXT NOT NULL,
    "external" BOOLEAN NOT NULL,
    "externalUrl" TEXT,
    "status" "AttemptStatus" NOT NULL,
    "requestedBy" TEXT,
    "notes" TEXT,
    "triggeredAt" TIMESTAMP(3) NOT NULL,
    "changedAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "completedAt" TIMESTAMP(3),
    "error" TEXT,
    "fixDescription" TEXT,
    "costUsd" DOUBLE PRECISION NOT NULL DEFAULT 0,
    "model" TEXT,
    "scripted" BOOLEAN NOT NULL DEFAULT false,
    "fixBranch" TEXT,
    "baseCommit" TEXT,
    "fixCommit" TEXT,
    "patch" TEXT,
    "review" "ReviewState",
    "prUrl" TEXT,
    "prNumber" INTEGER,
    "publishDueAt" TIMESTAMP(3),
    "publishTries" INTEGER NOT NULL DEFAULT 0,
    "publishError" TEXT,
    "mergedAt" TIMESTAMP(3),
    "rerunReportId" TEXT,
    "rerunPassed" BOOLEAN,
    "regressedAt" TIMESTAMP(3),

    CONSTRAINT "Attempt_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "AttemptTest" (
    "attemptId" TEXT NOT NULL,
    "failureId" TEXT NOT NULL,
    "position" INTEGER NOT NULL,
    "project" TEXT NOT NULL,
    "testNumber" INTEGER,
    "name" TEXT NOT NULL,
    "signature" TEXT NOT NULL,
    "classification" "Classification" NOT NULL,
    "outcome" "TestOutcome",

    CONSTRAINT "AttemptTest_pkey" PRIMARY KEY ("attemptId","failureId")
);

-- CreateTable
CREATE TABLE "AttemptFix" (
    "attemptId" TEXT NOT NULL,
    "signature" TEXT NOT NULL,
    "position" INTEGER NOT NULL,
    "result" JSONB NOT NULL,

    CONSTRAINT "AttemptFix_pkey" PRIMARY KEY ("attemptId","signature")
);

-- CreateTable
CREATE TABLE "DailySpend" (
    "project" TEXT NOT NULL,
    "day" DATE NOT NULL,
    "costUsd" DOUBLE PRECISION NOT NULL,

    CONSTRAINT "DailySpend_pkey" PRIMARY KEY ("project","day")
);

-- CreateTable
CREATE TABLE "PullComment" (
    "project" TEXT NOT NULL,
    "pr" INTEGER NOT NULL,
    "busyUntil" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "PullComment_pkey" PRIMARY KEY ("project","pr")
);

-- CreateTable
CREATE TABLE "Session" (
    "id" TEXT NOT NULL,
    "notificationId" TEXT,
    "attemptId" TEXT,
    "project" TEXT NOT NULL,
    "payload" JSONB,
    "state" "WorkState" NOT NULL,
    "queuedAt" TIMESTAMP(3) NOT NULL,
    "resume" TEXT,
    "lostRunners" INTEGER NOT NULL DEFAULT 0,
    "cancelRequested" BOOLEAN NOT NULL DEFAULT false,
    "runnerId" TEXT,
    "leaseId" TEXT,
    "leaseUntil" TIMESTAMP(3),
    "lastSeq" INTEGER NOT NULL DEFAULT 0,
    "sandbox" JSONB,
    "progress" JSONB,
    "timing" JSONB,

    CONSTRAINT "Session_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Terminal" (
    "sessionId" TEXT NOT NULL,
    "attemptId" TEXT,
    "title" TEXT NOT NULL,
    "openedBy" TEXT NOT NULL,
    "activeAt" TIMESTAMP(3) NOT NULL,
    "host" TEXT,
    "tokenHash" TEXT,
    "lastHookId" TEXT,
    "answering" TEXT,
    "queued" TEXT[],
    "costUsd" DOUBLE PRECISION NOT NULL DEFAULT 0,
    "endReason" TEXT,
    "description" TEXT,

    CONSTRAINT "Terminal_pkey" PRIMARY KEY ("sessionId")
);

-- CreateTable
CREATE TABLE "Agent" (
    "id" TEXT NOT NULL,
    "sessionId" TEXT NOT NULL,
    "tmuxSession" TEXT NOT NULL,
    "tmuxPane" TEXT NOT NULL,
    "startedAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "Agent_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Turn" (
    "id" SERIAL NOT NULL,
    "sessionId" TEXT NOT NULL,
    "at" TIMESTAMP(3) NOT NULL,
    "actor" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "text" TEXT NOT NULL,
    "tool" TEXT,
    "toolUseId" TEXT,
    "isError" BOOLEAN,
    "author" TEXT,

    CONSTRAINT "Turn_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Command" (
    "id" TEXT NOT NULL,
    "sessionId" TEXT NOT NULL,
    "turnId" INTEGER NOT NULL,
    "text" TEXT NOT NULL,
    "status" "CommandStatus" NOT NULL,
    "error" TEXT,

    CONSTRAINT "Command_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "CommandStep" (
    "id" SERIAL NOT NULL,
    "commandId" TEXT NOT NULL,
    "status" "CommandStatus" NOT NULL,
    "at" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "CommandStep_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Runner" (
    "id" TEXT NOT NULL,
    "host" TEXT NOT NULL,
    "capabilities" JSONB NOT NULL,
    "lastSeenAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "Runner_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "SetupCheck" (
    "id" TEXT NOT NULL,
    "project" TEXT NOT NULL,
    "state" "WorkState" NOT NULL,
    "requestedAt" TIMESTAMP(3) NOT NULL,
    "runnerId" TEXT,
    "leaseId" TEXT,
    "leaseUntil" TIMESTAMP(3),
    "steps" JSONB,

    CONSTRAINT "SetupCheck_pkey" PRIMARY KEY ("project")
);

-- CreateTable
CREATE TABLE "Project" (
    "name" TEXT NOT NULL,
    "settings" JSONB NOT NULL,
    "settingsVersion" INTEGER NOT NULL DEFAULT 0,
    "isSample" BOOLEAN NOT NULL DEFAULT false,
    "createdAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "Project_pkey" PRIMARY KEY ("name")
);

-- CreateTable
CREATE TABLE "ServerSettings" (
    "id" INTEGER NOT NULL DEFAULT 1,
    "settings" JSONB NOT NULL,
    "version" INTEGER NOT NULL DEFAULT 0,

    CONSTRAINT "ServerSettings_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE UNIQUE INDEX "User_email_key" ON "User"("email");

-- CreateIndex
CREATE UNIQUE INDEX "Token_hash_key" ON "Token"("hash");

-- CreateIndex
CREATE UNIQUE INDEX "Invite_hash_key" ON "Invite"("hash");

-- CreateIndex
CREATE INDEX "AuditEvent_at_idx" ON "AuditEvent"("at");

-- CreateIndex
CREATE INDEX "AuditEvent_action_id_idx" ON "AuditEvent"("action", "id");

-- CreateIndex
CREATE INDEX "AuditEvent_project_action_id_idx" ON "AuditEvent"("project", "action", "id");

-- CreateIndex
CREATE INDEX "Notification_state_endedAt_idx" ON "Notification"("state", "endedAt");

-- CreateIndex
CREATE INDEX "Notification_project_workflow_branch_endedAt_idx" ON "Notification"("project", "workflow", "branch", "endedAt");

-- CreateIndex
CREATE INDEX "Notification_reportId_idx" ON "Notification"("reportId");

-- CreateIndex
CREATE INDEX "NotificationSend_endedAt_idx" ON "NotificationSend"("endedAt");

-- CreateIndex
CREATE INDEX "Attachment_failureId_idx" ON "Attachment"("failureId");

-- CreateIndex
CREATE INDEX "Attachment_project_createdAt_idx" ON "Attachment"("project", "createdAt");

-- CreateIndex
CREATE UNIQUE INDEX "Test_project_key_key" ON "Test"("project", "key");

-- CreateIndex
CREATE INDEX "Report_project_startedAt_idx" ON "Report"("project", "startedAt");

-- CreateIndex
CREATE INDEX "Report_project_branch_startedAt_idx" ON "Report"("project", "branch", "startedAt");

-- CreateIndex
CREATE INDEX "Report_state_createdAt_idx" ON "Report"("state", "createdAt");

-- CreateIndex
CREATE INDEX "Upload_reportId_idx" ON "Upload"("reportId");

-- CreateIndex
CREATE INDEX "Failure_reportId_signature_idx" ON "Failure"("reportId", "signature");

-- CreateIndex
CREATE INDEX "Failure_project_testNumber_startedAt_idx" ON "Failure"("project", "testNumber", "startedAt");

-- CreateIndex
CREATE INDEX "Failure_project_signature_startedAt_idx" ON "Failure"("project", "signature", "startedAt");

-- CreateIndex
CREATE INDEX "Failure_project_startedAt_idx" ON "Failure"("project", "startedAt");

-- CreateIndex
CREATE INDEX "Cause_project_lastSeen_idx" ON "Cause"("project", "lastSeen");

-- CreateIndex
CREATE INDEX "Quarantine_project_testNumber_idx" ON "Quarantine"("project", "testNumber");

-- CreateIndex
CREATE UNIQUE INDEX "Alert_openKey_key" ON "Alert"("openKey");

-- CreateIndex
CREATE INDEX "Alert_openedAt_idx" ON "Alert"("openedAt");

-- CreateIndex
CREATE UNIQUE INDEX "Attempt_notificationId_key" ON "Attempt"("notificationId");

-- CreateIndex
CREATE INDEX "Attempt_project_triggeredAt_changedAt_idx" ON "Attempt"("project", "triggeredAt", "changedAt");

-- CreateIndex
CREATE INDEX "Attempt_project_status_triggeredAt_idx" ON "Attempt"("project", "status", "triggeredAt");

-- CreateIndex
CREATE INDEX "Attempt_project_review_idx" ON "Attempt"("project", "review");

-- CreateIndex
CREATE INDEX "Attempt_reportId_idx" ON "Attempt"("reportId");

-- CreateIndex
CREATE INDEX "Attempt_rerunReportId_idx" ON "Attempt"("rerunReportId");

-- CreateIndex
CREATE INDEX "Attempt_review_publishDueAt_idx" ON "Attempt"("review", "publishDueAt");

-- CreateIndex
CREATE INDEX "AttemptTest_project_testNumber_signature_attemptId_idx" ON "AttemptTest"("project", "testNumber", "signature", "attemptId");

-- CreateIndex
CREATE INDEX "AttemptTest_project_signature_idx" ON "AttemptTest"("project", "signature");

-- CreateIndex
CREATE INDEX "AttemptTest_failureId_idx" ON "AttemptTest"("failureId");

-- CreateIndex
CREATE UNIQUE INDEX "Session_notificationId_key" ON "Session"("notificationId");

-- CreateIndex
CREATE UNIQUE INDEX "Session_attemptId_key" ON "Session"("attemptId");

-- CreateIndex
CREATE INDEX "Session_state_queuedAt_idx" ON "Session"("state", "queuedAt");

-- CreateIndex
CREATE UNIQUE INDEX "Terminal_attemptId_key" ON "Terminal"("attemptId");

-- CreateIndex
CREATE UNIQUE INDEX "Terminal_tokenHash_key" ON "Terminal"("tokenHash");

-- CreateIndex
CREATE UNIQUE INDEX "Agent_sessionId_key" ON "Agent"("sessionId");

-- CreateIndex
CREATE INDEX "Turn_sessionId_id_idx" ON "Turn"("sessionId", "id");

-- CreateIndex
CREATE UNIQUE INDEX "Command_turnId_key" ON "Command"("turnId");

-- CreateIndex
CREATE INDEX "Command_sessionId_turnId_idx" ON "Command"("sessionId", "turnId");

-- CreateIndex
CREATE INDEX "CommandStep_commandId_idx" ON "CommandStep"("commandId");

-- CreateIndex
CREATE UNIQUE INDEX "SetupCheck_id_key" ON "SetupCheck"("id");

-- AddForeignKey
ALTER TABLE "NotificationTest" ADD CONSTRAINT "NotificationTest_notificationId_fkey" FOREIGN KEY ("notificationId") REFERENCES "Notification"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ReportResults" ADD CONSTRAINT "ReportResults_reportId_fkey" FOREIGN KEY ("reportId") REFERENCES "Report"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Upload" ADD CONSTRAINT "Upload_reportId_fkey" FOREIGN KEY ("reportId") REFERENCES "Report"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Failure" ADD CONSTRAINT "Failure_reportId_fkey" FOREIGN KEY ("reportId") REFERENCES "Report"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Failure" ADD CONSTRAINT "Failure_project_testNumber_fkey" FOREIGN KEY ("project", "testNumber") REFERENCES "Test"("project", "number") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "AttemptTest" ADD CONSTRAINT "AttemptTest_attemptId_fkey" FOREIGN KEY ("attemptId") REFERENCES "Attempt"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "AttemptFix" ADD CONSTRAINT "AttemptFix_attemptId_fkey" FOREIGN KEY ("attemptId") REFERENCES "Attempt"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Terminal" ADD CONSTRAINT "Terminal_sessionId_fkey" FOREIGN KEY ("sessionId") REFERENCES "Session"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Agent" ADD CONSTRAINT "Agent_sessionId_fkey" FOREIGN KEY ("sessionId") REFERENCES "Terminal"("sessionId") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Turn" ADD CONSTRAINT "Turn_sessionId_fkey" FOREIGN KEY ("sessionId") REFERENCES "Session"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Command" ADD CONSTRAINT "Command_sessionId_fkey" FOREIGN KEY ("sessionId") REFERENCES "Session"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "CommandStep" ADD CONSTRAINT "CommandStep_commandId_fkey" FOREIGN KEY ("commandId") REFERENCES "Command"("id") ON DELETE CASCADE ON UPDATE CASCADE;

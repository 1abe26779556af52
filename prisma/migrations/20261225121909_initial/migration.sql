-- CreateEnum
CREATE TYPE "Role" AS ENUM ('viewer', 'engineer', 'admin');

-- CreateEnum
CREATE TYPE "TokenScope" AS ENUM ('upload', 'read', 'engineer', 'runner', 'admin');

-- CreateEnum
CREATE TYPE "NotificationState" AS ENUM ('waiting', 'sending', 'accepted', 'refused', 'skipped', 'replaced', 'failed');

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

-- CreateTable
CREATE TABLE "User" (
    "id" TEXT NOT NULL,
    "email" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "passwordHash" TEXT,
    "role" "Role" NOT NULL,
    "loginVersion" INTEGER NOT NULL DEFAULT 0,
    "createdAt" TIMESTAMP(3) NOT NULL,
    "disabledAt" TIMESTAMP(3),

    CONSTRAINT "User_pkey" PRIMARY KEY ("id")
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
    "reason" TEXT NOT NULL,
    "payload" JSONB,
    "requestedBy" TEXT,
    "notes" TEXT,
    "sends" INTEGER NOT NULL DEFAULT 0,
    "createdAt" TIMESTAMP(3) NOT NULL,
    "dueAt" TIMESTAMP(3) NOT NULL,
    "endedAt" TIMESTAMP(3),

    CONSTRAINT "Notification_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "NotificationTest" (
    "notificationId" TEXT NOT NULL,
    "failureId" TEXT NOT NULL,
    "testNumber" INTEGER NOT NULL,
    "signature" TEXT NOT NULL,
    "critical" BOOLEAN NOT NULL,

    CONSTRAINT "NotificationTest_pkey" PRIMARY KEY ("notificationId","failureId")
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
    "total" INTEGER NOT NULL,
    "passed" INTEGER NOT NULL,
    "failed" INTEGER NOT NULL,
    "flaky" INTEGER NOT NULL,
    "skipped" INTEGER NOT NULL,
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
    "passed" BYTEA NOT NULL,
    "skipped" BYTEA NOT NULL,
    "durations" BYTEA NOT NULL,

    CONSTRAINT "ReportResults_pkey" PRIMARY KEY ("reportId")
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
    "completedAt" TIMESTAMP(3),
    "error" TEXT,
    "fixDescription" TEXT,
    "costUsd" DOUBLE PRECISION NOT NULL DEFAULT 0,
    "model" TEXT,
    "scripted" BOOLEAN NOT NULL DEFAULT false,
    "fixBranch" TEXT,
    "fixCommit" TEXT,
    "patch" TEXT,
    "review" "ReviewState",
    "prUrl" TEXT,
    "prNumber" INTEGER,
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
CREATE INDEX "AuditEvent_project_action_id_idx" ON "AuditEvent"("project", "action", "id");

-- CreateIndex
CREATE INDEX "Notification_state_dueAt_idx" ON "Notification"("state", "dueAt");

-- CreateIndex
CREATE INDEX "Notification_reportId_idx" ON "Notification"("reportId");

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
CREATE INDEX "Attempt_project_triggeredAt_idx" ON "Attempt"("project", "triggeredAt");

-- CreateIndex
CREATE INDEX "Attempt_project_status_triggeredAt_idx" ON "Attempt"("project", "status", "triggeredAt");

-- CreateIndex
CREATE INDEX "Attempt_project_review_idx" ON "Attempt"("project", "review");

-- CreateIndex
CREATE INDEX "Attempt_reportId_idx" ON "Attempt"("reportId");

-- CreateIndex
CREATE INDEX "AttemptTest_project_testNumber_idx" ON "AttemptTest"("project", "testNumber");

-- CreateIndex
CREATE INDEX "AttemptTest_project_signature_idx" ON "AttemptTest"("project", "signature");

-- CreateIndex
CREATE INDEX "AttemptTest_failureId_idx" ON "AttemptTest"("failureId");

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

-- CreateEnum
CREATE TYPE "WorkState" AS ENUM ('queued', 'running', 'ended');

-- CreateEnum
CREATE TYPE "CommandStatus" AS ENUM ('COMMANDED', 'PROCESSING', 'COMPLETE', 'FAILED');

-- AlterTable
ALTER TABLE "Attempt" ADD COLUMN     "baseCommit" TEXT,
ADD COLUMN     "publishDueAt" TIMESTAMP(3),
ADD COLUMN     "publishError" TEXT,
ADD COLUMN     "publishTries" INTEGER NOT NULL DEFAULT 0,
ADD COLUMN     "workflow" TEXT NOT NULL;

-- CreateTable
CREATE TABLE "PullComment" (
    "project" TEXT NOT NULL,
    "pr" INTEGER NOT NULL,
    "commentId" TEXT NOT NULL,

    CONSTRAINT "PullComment_pkey" PRIMARY KEY ("project","pr")
);

-- CreateTable
CREATE TABLE "Session" (
    "id" TEXT NOT NULL,
    "notificationId" TEXT NOT NULL,
    "attemptId" TEXT NOT NULL,
    "project" TEXT NOT NULL,
    "payload" JSONB NOT NULL,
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

-- CreateIndex
CREATE UNIQUE INDEX "Session_notificationId_key" ON "Session"("notificationId");

-- CreateIndex
CREATE UNIQUE INDEX "Session_attemptId_key" ON "Session"("attemptId");

-- CreateIndex
CREATE INDEX "Session_state_queuedAt_idx" ON "Session"("state", "queuedAt");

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

-- CreateIndex
CREATE INDEX "Attempt_review_publishDueAt_idx" ON "Attempt"("review", "publishDueAt");

-- AddForeignKey
ALTER TABLE "Turn" ADD CONSTRAINT "Turn_sessionId_fkey" FOREIGN KEY ("sessionId") REFERENCES "Session"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Command" ADD CONSTRAINT "Command_sessionId_fkey" FOREIGN KEY ("sessionId") REFERENCES "Session"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "CommandStep" ADD CONSTRAINT "CommandStep_commandId_fkey" FOREIGN KEY ("commandId") REFERENCES "Command"("id") ON DELETE CASCADE ON UPDATE CASCADE;

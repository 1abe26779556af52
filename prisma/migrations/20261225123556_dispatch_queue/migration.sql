-- CreateEnum
CREATE TYPE "Hold" AS ENUM ('disabled', 'retry', 'cooldown', 'review_cap', 'global_limit', 'degraded');

-- DropIndex
DROP INDEX "Notification_state_dueAt_idx";

-- AlterTable
ALTER TABLE "Notification" DROP COLUMN "dueAt",
ADD COLUMN     "automatic" BOOLEAN NOT NULL,
ADD COLUMN     "dismissedAt" TIMESTAMP(3),
ADD COLUMN     "hold" "Hold",
ADD COLUMN     "lastError" TEXT,
ADD COLUMN     "leaseUntil" TIMESTAMP(3),
ADD COLUMN     "mayHaveArrived" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "retryAt" TIMESTAMP(3),
ADD COLUMN     "sentAt" TIMESTAMP(3),
ADD COLUMN     "severity" INTEGER NOT NULL,
ADD COLUMN     "urgent" BOOLEAN NOT NULL DEFAULT false;

-- AlterTable
ALTER TABLE "NotificationTest" ADD COLUMN     "requested" BOOLEAN NOT NULL;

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

-- CreateIndex
CREATE INDEX "NotificationSend_endedAt_idx" ON "NotificationSend"("endedAt");

-- CreateIndex
CREATE INDEX "Notification_state_endedAt_idx" ON "Notification"("state", "endedAt");

-- CreateIndex
CREATE INDEX "Notification_project_workflow_branch_endedAt_idx" ON "Notification"("project", "workflow", "branch", "endedAt");

-- AlterTable
ALTER TABLE "Session" ALTER COLUMN "notificationId" DROP NOT NULL,
ALTER COLUMN "attemptId" DROP NOT NULL,
ALTER COLUMN "payload" DROP NOT NULL;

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

-- CreateIndex
CREATE UNIQUE INDEX "Terminal_attemptId_key" ON "Terminal"("attemptId");

-- CreateIndex
CREATE UNIQUE INDEX "Terminal_tokenHash_key" ON "Terminal"("tokenHash");

-- CreateIndex
CREATE UNIQUE INDEX "Agent_sessionId_key" ON "Agent"("sessionId");

-- AddForeignKey
ALTER TABLE "Terminal" ADD CONSTRAINT "Terminal_sessionId_fkey" FOREIGN KEY ("sessionId") REFERENCES "Session"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Agent" ADD CONSTRAINT "Agent_sessionId_fkey" FOREIGN KEY ("sessionId") REFERENCES "Terminal"("sessionId") ON DELETE CASCADE ON UPDATE CASCADE;

-- CreateEnum
CREATE TYPE "AttachmentKind" AS ENUM ('trace', 'capture', 'image', 'video', 'text', 'binary');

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

-- CreateIndex
CREATE INDEX "Attachment_failureId_idx" ON "Attachment"("failureId");

-- CreateIndex
CREATE INDEX "Attachment_project_createdAt_idx" ON "Attachment"("project", "createdAt");

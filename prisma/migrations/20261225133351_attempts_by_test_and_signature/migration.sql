-- DropIndex
DROP INDEX "AttemptTest_project_testNumber_idx";

-- CreateIndex
CREATE INDEX "AttemptTest_project_testNumber_signature_attemptId_idx" ON "AttemptTest"("project", "testNumber", "signature", "attemptId");

-- CreateIndex
CREATE INDEX "Failure_flakes_idx" ON "Failure"("projectId", "testNumber", "startedAt") WHERE ((classification = 'FLAKY'::"Classification") AND (NOT "passedOnRetry"));

-- AlterTable
ALTER TABLE "Failure" ADD COLUMN     "position" INTEGER NOT NULL DEFAULT 0;

-- AlterTable
ALTER TABLE "Report" ADD COLUMN     "testDir" TEXT;

-- AlterTable
ALTER TABLE "ReportResults" DROP COLUMN "passed",
DROP COLUMN "skipped",
ADD COLUMN     "firstTest" INTEGER NOT NULL,
ADD COLUMN     "lastTest" INTEGER NOT NULL,
ADD COLUMN     "outcomes" BYTEA NOT NULL;

-- CreateTable
CREATE TABLE "TestCatalog" (
    "project" TEXT NOT NULL,
    "nextNumber" INTEGER NOT NULL DEFAULT 1,
    "generation" INTEGER NOT NULL DEFAULT 0,

    CONSTRAINT "TestCatalog_pkey" PRIMARY KEY ("project")
);

-- CreateTable
CREATE TABLE "DailyResults" (
    "project" TEXT NOT NULL,
    "day" DATE NOT NULL,
    "counts" BYTEA NOT NULL,

    CONSTRAINT "DailyResults_pkey" PRIMARY KEY ("project","day")
);

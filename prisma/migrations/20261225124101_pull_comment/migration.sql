-- AlterTable
ALTER TABLE "PullComment" DROP COLUMN "commentId",
ADD COLUMN     "busyUntil" TIMESTAMP(3) NOT NULL;

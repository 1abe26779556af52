-- AlterTable
ALTER TABLE "Attempt" ADD COLUMN     "applyFor" TEXT;

-- CreateTable
CREATE TABLE "ForgeApp" (
    "forge" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "url" TEXT NOT NULL,
    "sealed" TEXT NOT NULL,

    CONSTRAINT "ForgeApp_pkey" PRIMARY KEY ("forge")
);

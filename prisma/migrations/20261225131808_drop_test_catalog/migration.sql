-- DropTable
DROP TABLE "TestCatalog";

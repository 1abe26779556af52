import { expect, test } from "vitest";
import { readSchema, schemaDrift } from "../../../scripts/schema-drift";

test("the migrations give exactly the Prisma schema, and a difference would show", { timeout: 120_000 }, async () => {
  const stray = { path: "stray.prisma", content: "model Stray {\n  id Int @id\n}" };

  const [drift, planted] = await schemaDrift(readSchema(), [...readSchema(), stray]);

  expect(drift, "Run `npm run db:migration NAME`.").toBe("");
  expect(planted).toContain('CREATE TABLE "Stray"');
});

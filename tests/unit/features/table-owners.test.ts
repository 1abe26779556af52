import { readdirSync, readFileSync } from "node:fs";
import { join, sep } from "node:path";
import { expect, test } from "vitest";

/** The one feature that writes each table. Any other calls it. */
const TABLES: Record<string, string[]> = {
  access: ["User", "Login", "LoginThrottle", "Token", "Invite", "AuditEvent"],
  alerts: ["Alert", "AlertDelivery"],
  attempts: ["Attempt", "AttemptTest", "AttemptFix", "DailySpend"],
  evidence: ["Attachment"],
  notifications: ["Notification", "NotificationTest", "NotificationSend", "AgentServerHealth", "ForgeCommand"],
  projects: ["Project", "ServerSettings"],
  "pull-requests": ["FollowUp", "PullComment", "ForgeApp"],
  reports: ["Report", "Upload", "Shard", "Failure"],
  runners: ["Runner", "SetupCheck"],
  sessions: ["Session", "Turn", "Command", "CommandStep"],
  terminals: ["Terminal", "Agent"],
  tests: ["Test", "Cause", "Quarantine", "ReportResults", "DailyResults"],
};
const OWNERS = new Map(Object.entries(TABLES).flatMap(([owner, tables]) => tables.map((table) => [table, owner])));

function filesIn(folder: string, ending: string) {
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(ending))
    .map((name) => ({ path: name.replaceAll(sep, "/"), text: readFileSync(join(folder, name), "utf8") }));
}

const schema = filesIn("prisma/schema", ".prisma")
  .map(({ text }) => text)
  .join("\n");
const MODELS = [...schema.matchAll(/^model (\w+)/gm)].map(([, name]) => name);
const RELATIONS = [...schema.matchAll(/^ +(\w+) +(\w+)/gm)].filter(([, , type]) => MODELS.includes(type));

const WRITE = "(?:create|update|upsert|delete|connectOrCreate)(?:Many)?(?:AndReturn)?";
const CALL = new RegExp(`\\.(\\w+)\\s*\\.${WRITE}\\(`, "g");
const NESTED = new RegExp(`(\\w+)(?::| =) \\{\\s*${WRITE}\\b`, "g");
const RAW = /(?:(?:INSERT\s+INTO|MERGE\s+INTO|UPDATE|DELETE\s+FROM|TRUNCATE(?:\s+TABLE)?)\s+|eraseFrom\()"(\w+)"/gi;

/** For each write, the tables that it may be to: a nested write names only a field, which several models may have. */
function writesIn(source: string): string[][] {
  const names = (pattern: RegExp) => [...source.matchAll(pattern)].map(([, name]) => name);
  return [
    ...[...names(CALL), ...names(RAW)].map((name) =>
      MODELS.filter((model) => model.toLowerCase() === name.toLowerCase()),
    ),
    ...names(NESTED).map((name) => RELATIONS.filter(([, field]) => field === name).map(([, , type]) => type)),
  ].filter((tables) => tables.length > 0);
}

const writes = filesIn("server", ".ts")
  .filter(({ path }) => !path.startsWith("platform/generated/"))
  .flatMap(({ path, text }) => writesIn(text).map((tables) => ({ path, tables })));

test("every table has one owner, and is written", () => {
  expect(Object.values(TABLES).flat().sort()).toEqual([...MODELS].sort());
  expect(MODELS.filter((model) => !writes.some(({ tables }) => tables.includes(model)))).toEqual([]);
});

test("only a table's owner writes it", () => {
  const foreign = writes
    .filter(({ path, tables }) => !tables.some((table) => path.startsWith(`features/${OWNERS.get(table)}/`)))
    .map(({ path, tables }) => `${path} writes ${tables.join(" or ")}`);
  expect([...new Set(foreign)]).toEqual([]);
});

test.each([
  ["tx.report.updateManyAndReturn({})", [["Report"]]],
  ["deps.db.alertDelivery\n  .deleteMany()", [["AlertDelivery"]]],
  ['INSERT INTO "Cause" VALUES (1) ON CONFLICT DO UPDATE SET note = 1', [["Cause"]]],
  ['update "Test" SET name = 1; DELETE FROM\n "Upload"', [["Test"], ["Upload"]]],
  ['eraseFrom("Failure", 10)', [["Failure"]]],
  ["data: { uploads: { create: [] } }", [["Upload"]]],
  ['db.report.findMany(); SELECT FROM "Report" FOR UPDATE; deps.blobs.delete(key)', []],
])("the writes in %j are found", (source, tables) => {
  expect(writesIn(source)).toEqual(tables);
});

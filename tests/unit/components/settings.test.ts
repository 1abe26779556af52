import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { z } from "zod";
import {
  DEFAULT_PROJECT_SETTINGS,
  PROJECT_SETTINGS,
  projectSettings,
  repairSettings,
} from "@/lib/contracts/project-settings";
import { DEFAULT_SERVER_SETTINGS, SERVER_SETTINGS, serverSettings } from "@/lib/contracts/server-settings";
import { sectionsOf } from "@/lib/contracts/setting";
import { changesBetween, describeValue, isRestorable } from "@/lib/setting-changes";
import { REFERENCE_FILE, settingsReference } from "@/scripts/settings-reference";
import { hideSecrets } from "@/server/features/projects/config";

test("the reference page is up to date: npm run docs rewrites it", () => {
  expect(readFileSync(REFERENCE_FILE, "utf8")).toBe(settingsReference());
});

test.each([
  ["project", PROJECT_SETTINGS, projectSettings, DEFAULT_PROJECT_SETTINGS],
  ["server", SERVER_SETTINGS, serverSettings, DEFAULT_SERVER_SETTINGS],
])("every %s setting has a valid default, and one field with a label of its own", (_, declared, schema, defaults) => {
  expect(schema.parse(defaults)).toEqual(defaults);
  const fields = sectionsOf(declared).flatMap(({ settings }) => Object.entries(settings));
  expect(fields.map(([name]) => name).sort()).toEqual(Object.keys(schema.shape).sort());
  expect(new Set(fields.map(([, { label }]) => label)).size).toBe(fields.length);
});

test("no name is both a project's and the server's, since the audit log looks settings up by name", () => {
  expect(Object.keys(PROJECT_SETTINGS).filter((name) => name in SERVER_SETTINGS)).toEqual([]);
});

test("a runner is given only the settings declared for it", () => {
  const given = repairSettings.parse(DEFAULT_PROJECT_SETTINGS);
  expect(given).toMatchObject({ defaultBranch: "main", watcherMaxRuns: 10, watcherMaxIdentical: 3 });
  expect(given).not.toHaveProperty("dailyBudgetUsd");
});

test("a secret is hidden whole or in part, as declared, and then cannot be restored", () => {
  const hidden = hideSecrets({
    repository: "https://me:hunter2@example.com/shop.git",
    setupCommand: "npm ci",
    alertWebhookUrl: "https://example.com/hook",
    exclusionPatterns: ["(hidden)"],
  });
  expect(hidden).toEqual({
    repository: "https://(hidden)@example.com/shop.git",
    setupCommand: "npm ci",
    alertWebhookUrl: "(hidden)",
    exclusionPatterns: ["(hidden)"],
  });
  const declared = { ...PROJECT_SETTINGS, ...SERVER_SETTINGS };
  const restorable = Object.keys(hidden).filter((name) => isRestorable(hidden[name], declared[name]));
  expect(restorable).toEqual(["setupCommand", "exclusionPatterns"]);
  expect(hideSecrets({ setupCommand: "mysql -pSECRET shop < seed.sql" }).setupCommand).not.toContain("SECRET");
  expect(hideSecrets({ alertWebhookUrl: "" })).toEqual({ alertWebhookUrl: "" });
});

test("a list of objects is compared, hidden and described like any other value", () => {
  const steps = { ...PROJECT_SETTINGS.setupCommand, schema: z.array(z.object({ name: z.string(), run: z.string() })) };
  const stored = { steps: [{ run: "NPM_TOKEN=abcdef123456 npm ci", name: "install" }] };
  expect(changesBetween(stored, { steps: steps.schema.parse(stored.steps) })).toEqual([]);
  expect(changesBetween(stored, { steps: [{ ...stored.steps[0], name: "other" }] })).toHaveLength(1);

  const hidden = hideSecrets(stored, { steps }).steps;
  expect(describeValue(hidden)).toBe('{"run":"NPM_TOKEN=(hidden) npm ci","name":"install"}');
  expect(isRestorable(hidden, steps)).toBe(false);
});

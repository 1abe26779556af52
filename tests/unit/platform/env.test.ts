import { expect, test } from "vitest";
import { createLog, parseEnv } from "@/server/platform";

test("unset and empty variables take their defaults", () => {
  expect(parseEnv({ PORT: "", DATABASE_URL: " " })).toMatchObject({
    PORT: 3000,
    HOST: "127.0.0.1",
    REGREEN_RUNNERS: 1,
    CLAUDE_INTEGRATION_ENABLED: true,
  });
});

test.for([
  ["PORT", "eighty"],
  ["PORT", "70000"],
  ["REGREEN_RUNNERS", "-1"],
  ["REGREEN_URL", "regreen.example.com"],
  ["REGREEN_URL", "https://example.com/regreen"],
  ["DATABASE_URL", "mysql://user:hunter2@localhost/regreen"],
  ["AGENT_SERVER_URL", "ftp://localhost"],
  ["CLAUDE_INTEGRATION_ENABLED", "maybe"],
  ["REGREEN_SANDBOX", "false"],
  ["REGREEN_S3_BUCKET", "s3://attachments"],
  ["REGREEN_S3_PREFIX", "../other"],
])("%s=%s stops the start with its name and the reason", ([name, value]) => {
  expect(() => parseEnv({ [name]: value })).toThrow(new RegExp(`^${name}: must`));
});

test.for([
  [{ REGREEN_GITHUB_CLIENT_ID: "id" }, "REGREEN_GITHUB_CLIENT_SECRET: must be set with REGREEN_GITHUB_CLIENT_ID"],
  [{ REGREEN_GITHUB_CLIENT_SECRET: "s" }, "REGREEN_GITHUB_CLIENT_ID: must be set with REGREEN_GITHUB_CLIENT_SECRET"],
  [
    { REGREEN_OIDC_CLIENT_ID: "id", REGREEN_OIDC_CLIENT_SECRET: "s" },
    "REGREEN_OIDC_ISSUER: must be set with REGREEN_OIDC_CLIENT_ID",
  ],
] as const)("half a sign-in provider, %o, stops the start", ([env, message]) => {
  expect(() => parseEnv(env)).toThrow(new Error(message));
});

test("the log holds no configured secret", () => {
  const lines: string[] = [];
  const log = createLog(parseEnv({ GITHUB_TOKEN: "planted-secret" }), { write: (line) => lines.push(line) });

  log.error({ err: Object.assign(new Error("bad planted-secret"), { request: { cookie: "crumb" } }) }, "failed");

  expect(JSON.parse(lines[0])).toMatchObject({ level: "error", err: { message: "bad [masked]" } });
  expect(lines[0]).not.toMatch(/planted-secret|crumb/);
});

test("half of a bucket's settings stops the start", () => {
  expect(() => parseEnv({ REGREEN_S3_BUCKET: "attachments", REGREEN_S3_ACCESS_KEY_ID: "id" })).toThrow(
    "REGREEN_S3_SECRET_ACCESS_KEY: must be set with REGREEN_S3_BUCKET",
  );
});

import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { buffer } from "node:stream/consumers";
import { expect, onTestFinished, test, vi } from "vitest";
import type { Options } from "@/client/src/options";
import { uploadFiles } from "@/client/src/upload-files";

const answer = (rest = {}) => ({
  url: "http://regreen.example/r/1",
  warnings: [],
  runErrors: [],
  summary: { total: 2, passed: 2, failed: 0, flaky: 0, skipped: 0 },
  failures: [],
  decision: { action: "skip", reason: "Nothing failed." },
  ...rest,
});
const failing = (...failures: object[]) =>
  answer({
    failures: failures.map((failure) => ({ name: "a", classification: "NEW", outcome: "failed", ...failure })),
  });
const refusal = { error: { code: "x", message: "No." } };

/** A stand-in for the answers that the real server cannot be made to give. A null reply never comes. */
async function setUp(
  replies: ([status: number, body: unknown] | null)[],
  files: Record<string, string> = { "a.xml": "<testsuites/>" },
) {
  const root = mkdtempSync(join(tmpdir(), "regreen-client-"));
  const dir = join(root, "project");
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), text);
  }
  const received: string[][] = [];
  const server = createServer(async (request, response) => {
    const headers = { "content-type": request.headers["content-type"] ?? "" };
    const form = await new Response(new Uint8Array(await buffer(request)), { headers }).formData();
    received.push([...form].map(([field, file]) => `${field} ${decodeURIComponent((file as File).name)}`));
    const reply = replies.shift();
    if (reply) response.writeHead(reply[0]).end(JSON.stringify(reply[1]));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const printed = vi.spyOn(console, "error").mockImplementation(() => {});
  onTestFinished(() => {
    printed.mockRestore();
    server.close().closeAllConnections();
    rmSync(root, { recursive: true });
  });
  const env = {
    GITLAB_CI: "true",
    REGREEN_URL: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    REGREEN_TOKEN: "t",
  };
  return {
    dir,
    received,
    output: () => printed.mock.calls.join("\n"),
    run: (options: Options = {}, patterns = ["a.xml"]) => uploadFiles(patterns, options, env, dir),
  };
}

test.each([
  ["failures", 201, failing({}), {}, 0],
  ["an outage", 503, "down", {}, 0],
  ["a proxy's page", 200, "log in", {}, 0],
  ["an outage, when required", 503, "down", { required: true }, 1],
  ["a refusal", 401, refusal, {}, 1],
  ["the gate: no failure", 201, answer(), { gate: true }, 0],
  [
    "the gate: a quarantined failure and a pass on retry",
    201,
    failing({ quarantined: true }, { outcome: "flaky" }),
    { gate: true },
    0,
  ],
  ["the gate: one open failure", 201, failing({ quarantined: true }, {}), { gate: true }, 1],
  ["the gate: a run error", 201, answer({ runErrors: ["no database"] }), { gate: true }, 1],
  ["the gate: no tests", 201, answer({ summary: { total: 0, failed: 0 } }), { gate: true }, 1],
  ["the gate: tests that never ran", 201, { ...failing({ quarantined: true }), notRun: 3 }, { gate: true }, 1],
  ["the gate: only skips", 201, answer({ summary: { total: 2, failed: 0, skipped: 2 } }), { gate: true }, 1],
  ["the gate: failures left unlisted", 201, answer({ summary: { total: 9, failed: 9 } }), { gate: true }, 1],
  ["the gate: a proxy's page", 200, "log in", { gate: true }, 1],
])("the exit code after %s", async (_, status, body, options, code) => {
  const { run } = await setUp([[status, body]]);
  expect(await run({ retries: 0, ...options })).toBe(code);
});

test("a server error is retried", async () => {
  const { run, received, output } = await setUp([
    [500, refusal],
    [201, answer()],
  ]);
  expect(await run({ required: true })).toBe(0);
  expect(received).toEqual([["report a.xml"], ["report a.xml"]]);
  expect(output()).toContain("Report: http://regreen.example/r/1");
});

test("a server that never answers is given up on", async () => {
  const { run, output } = await setUp([null]);
  expect(await run({ timeout: 1 })).toBe(0);
  expect(output()).toContain("no answer in time");
});

test("globs find each report once, and one that finds none is an error", async () => {
  const { run, received } = await setUp([[201, answer()]], { "a.xml": "", "sub/b.xml": "", "sub/pom.xml": "" });
  await run({}, ["**/*.xml", "a.xml", "!**/pom.xml"]);
  expect(received).toEqual([["report a.xml", "report b.xml"]]);
  await expect(run({}, ["a.xml", "*.json"])).rejects.toThrow("No file matches *.json");
});

test("only failed tests' evidence from inside the project is sent, and none after a 413", async () => {
  const named = (...paths: string[]) =>
    `<system-out>${paths.map((path) => `[[ATTACHMENT|${path}]]`).join("\n")}</system-out>`;
  const xml = `<testsuite><testcase>${named("ok.png")}</testcase>
    <testcase><failure/>${named("/elsewhere/out/é 1.png", ".env", "../outside.png", "link.png", "gone.png")}</testcase></testsuite>`;
  const files = { "a.xml": xml, "ok.png": "", "out/é 1.png": "", ".env": "", "../outside.png": "" };
  const { dir, run, received } = await setUp(
    [
      [413, "too large"],
      [201, answer()],
    ],
    files,
  );
  symlinkSync(join(dir, "../outside.png"), join(dir, "link.png"));
  expect(await run({ required: true })).toBe(0);
  expect(received).toEqual([["report a.xml", "attachment /elsewhere/out/é 1.png"], ["report a.xml"]]);
});

test("a test's name cannot give the CI service a command", async () => {
  const { run, output } = await setUp([[201, failing({ name: "a\n::error::b ##[error]c" })]]);
  await run();
  expect(output()).toContain("NEW        a ::error::b # #[error]c");
});

test("attachments that take too long do not lose the report", async () => {
  const xml = "<testsuite><testcase><failure/><system-out>[[ATTACHMENT|a.png]]</system-out></testcase></testsuite>";
  const { run, received } = await setUp([null, [201, answer()]], { "a.xml": xml, "a.png": "" });
  expect(await run({ required: true, timeout: 4 })).toBe(0);
  expect(received).toEqual([["report a.xml", "attachment a.png"], ["report a.xml"]]);
});

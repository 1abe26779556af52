import { text } from "node:stream/consumers";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { describe, expect, onTestFinished } from "vitest";
import { EVIDENCE_ATTACHMENT } from "@/lib/contracts/evidence";
import { evidenceWith, reportWithAttachments, sampleTrace, SCRIPTED_PAGE } from "../../support/evidence";
import { test } from "../../support/fixtures";
import type { TestServer } from "../../support/server";

const TRACE = { name: "trace", contentType: "application/zip", body: sampleTrace() };
const captureOf = (parts: Parameters<typeof evidenceWith>[0]) => ({
  name: EVIDENCE_ATTACHMENT,
  contentType: "application/json",
  body: JSON.stringify(evidenceWith(parts)),
});

async function upload(server: TestServer, attachments: Parameters<typeof reportWithAttachments>[0]) {
  const { body } = await server.upload(reportWithAttachments(attachments), { commit: "abc1234" });
  const failureId: string = body.failures[0].id;
  return { failureId, warnings: body.warnings, ...(await server.api.evidence.get.query({ failureId })) };
}

const stored = async (server: TestServer, key: string) => {
  const blob = await server.deps.blobs.get(key);
  return blob && text(blob);
};

describe("attachments", () => {
  test("a trace is read into masked evidence, and only engineers get the raw one", async ({ server }) => {
    const { failureId, attachments, evidence } = await upload(server, [TRACE]);
    const [viewer, engineer] = [await server.as("read"), await server.as("engineer")];
    const path = `/api/attachments/${attachments[0]?.id}`;

    const requestId = evidence!.requestIds.at(-1)!;
    expect(await viewer.api.evidence.request.query({ failureId, requestId })).toMatchObject({
      requestBody: '{"token":"[masked]"}',
    });
    expect(await stored(server, `evidence/${failureId}.json`)).not.toContain("sample-token-1");
    expect((await viewer.api.evidence.get.query({ failureId })).attachments).toMatchObject([{ canOpen: false }]);
    expect((await fetch(server.url + path)).status).toBe(401);
    expect((await viewer.request(path)).status).toBe(403);
    expect(Buffer.from(await (await engineer.request(path)).arrayBuffer())).toEqual(TRACE.body);
  });

  test("text and captures are stored only masked, by an admin's patterns too", async ({ server }) => {
    await server.db.serverSettings.create({ data: { settings: { maskPatterns: ["ACME-\\d+"] } } });
    const message = "token=planted-1 for ACME-77";
    const { failureId, attachments } = await upload(server, [
      captureOf({ logs: [{ timestamp: 1, level: "log", message, source: "" }] }),
      {
        name: "error-context",
        contentType: "text/markdown",
        body: `${message}\n- textbox "Password" [active]: planted`,
      },
    ]);

    for (const key of [...attachments.map(({ id }) => `attachments/${id}`), `evidence/${failureId}.json`]) {
      expect(await stored(server, key)).toContain("token=[masked] for [masked]");
      expect(await stored(server, key)).not.toContain("planted");
    }
  });

  test("a damaged trace or capture is explained, and the report is kept", async ({ server }) => {
    const result = await upload(server, [
      { ...TRACE, body: "not a zip" },
      { ...captureOf({}), body: "{}" },
    ]);
    expect(result).toMatchObject({ evidence: null, problem: expect.stringContaining("zip archive") });
    expect(result.warnings).toContainEqual(expect.stringMatching(/"regreen-evidence" was left out.*version/));
  });

  test("markup is served as text, and a snapshot under a policy that runs nothing", async ({ server }) => {
    const { failureId, attachments } = await upload(server, [
      { name: 'a"\r\n.html', contentType: "text/html", body: SCRIPTED_PAGE },
      { name: "b.svg", contentType: "image/svg+xml", body: SCRIPTED_PAGE },
      { name: "c", contentType: "application/pdf", body: SCRIPTED_PAGE },
      captureOf({ pages: [{ capturedAt: 0, url: "", selector: null, html: SCRIPTED_PAGE, exists: {} }] }),
    ]);
    const paths = [...attachments.map(({ id }) => `/api/attachments/${id}`), `/api/failures/${failureId}/snapshots/0`];
    const answers = await Promise.all(paths.map((path) => server.request(path)));

    expect(answers.map(({ headers }) => headers.get("content-type")?.split(";")[0])).toEqual([
      "text/plain",
      "text/plain",
      "application/octet-stream",
      "application/json",
      "text/html",
    ]);
    for (const { headers } of answers) {
      expect(headers.get("content-security-policy")).toMatch(/^sandbox; default-src 'none';/);
      expect(headers.get("x-content-type-options")).toBe("nosniff");
    }
  });

  test("the viewer's link opens that one trace, for ten minutes", async ({ server }) => {
    const [first, second] = (await upload(server, [TRACE, TRACE])).attachments;
    const redirect = await server.request(`/api/attachments/${first?.id}/viewer`, { redirect: "manual" });
    const viewer = new URL(redirect.headers.get("location")!);
    const trace = new URL(viewer.searchParams.get("trace")!);
    const link = server.url + trace.pathname + trace.search;

    const answer = await fetch(link);
    expect(answer.headers.get("access-control-allow-origin")).toBe(viewer.origin);
    expect(Buffer.from(await answer.arrayBuffer())).toEqual(TRACE.body);
    expect((await fetch(link.replace(first!.id, second!.id))).status).toBe(401);
    expect(await server.db.auditEvent.count({ where: { action: "trace.opened" } })).toBe(1);
    server.clock.advance(601);
    expect((await fetch(link)).status).toBe(401);
  });

  test("are kept for as long as an attempt refers to their failure", async ({ server }) => {
    await server.api.config.update.mutate({ project: "default", settings: { repository: "/nowhere/shop.git" } });
    const { failureId } = await upload(server, [TRACE]);
    await server.settle();
    server.clock.advance(100 * 86_400);
    await server.settle();
    expect((await server.api.evidence.get.query({ failureId })).attachments).toHaveLength(1);
  });

  test("are deleted with their evidence when retention ends, and not before", async ({ server }) => {
    await server.api.config.update.mutate({ project: "default", settings: { enabled: false } });
    const { failureId, attachments } = await upload(server, [TRACE]);
    server.clock.advance(13 * 86_400);
    await server.settle();
    expect(await server.db.attachment.count()).toBe(1);

    server.clock.advance(2 * 86_400);
    await server.settle();
    expect(await server.api.evidence.get.query({ failureId })).toEqual({
      attachments: [],
      evidence: null,
      problem: null,
    });
    expect(await stored(server, `attachments/${attachments[0]?.id}`)).toBeNull();
    expect(await stored(server, `evidence/${failureId}.json`)).toBeNull();
  });
});

describe("the official MCP client", () => {
  async function connect(server: TestServer, token: string) {
    const client = new Client({ name: "test", version: "1" });
    const requestInit = { headers: { authorization: `Bearer ${token}` } };
    await client.connect(new StreamableHTTPClientTransport(new URL(`${server.url}/api/mcp`), { requestInit }));
    onTestFinished(() => client.close());
    const call = async (name: string, input: Record<string, unknown>) => {
      const { content, isError } = await client.callTool({ name, arguments: input });
      const { text } = (content as [{ text: string }])[0];
      return isError ? { error: text } : JSON.parse(text);
    };
    return { client, call };
  }

  test("lists failures, reads a history, observes and requests a fix", async ({ server }) => {
    await server.api.config.update.mutate({
      project: "default",
      settings: { repository: "shop.git", minFailedTests: 5 },
    });
    const { failureId } = await upload(server, [TRACE]);
    const { client, call } = await connect(server, (await server.as("engineer")).token);

    expect((await client.listTools()).tools.map(({ name }) => name)).toEqual([
      "list_failures",
      "test_history",
      "observe",
      "request_fix",
    ]);
    expect(await call("list_failures", { project: "default", name: "SAVES", commit: "abc" })).toMatchObject({
      failures: [{ failureId, classification: "NEW", hasEvidence: true, error: "Error: the badge is missing" }],
    });
    expect(await call("list_failures", { name: "%" })).toEqual({ failures: [], hasMore: false });
    expect(await call("test_history", { failureId })).toMatchObject({
      results: [{ outcome: "failed", commit: "abc1234" }],
    });
    expect(await call("observe", { what: "page" })).toMatchObject({
      failureId,
      snapshots: [{ exists: { ".saved": true } }],
    });
    expect(await call("request_fix", { failureIds: [failureId], notes: "See the badge." })).toMatchObject({
      status: "accepted",
    });
    expect(await server.db.attempt.findMany()).toMatchObject([{ notes: "See the badge." }]);
  });

  test("is held to its token's scope, and told what went wrong", async ({ server }) => {
    const { failureId } = await upload(server, []);
    const { call } = await connect(server, (await server.as("read")).token);

    expect((await call("request_fix", { failureIds: [failureId] })).error).toMatch(/engineer/);
    expect((await call("observe", { what: "logs", failureId })).error).toMatch(/no readable browser evidence/);
    expect((await call("list_failures", { project: "typo" })).error).toMatch(/no project named typo/);
    await expect(connect(server, "wrong")).rejects.toMatchObject({ code: 401 });
    await expect(connect(server, (await server.as("upload", "default")).token)).rejects.toMatchObject({ code: 403 });
  });
});

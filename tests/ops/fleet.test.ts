import { randomBytes, randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { request } from "node:http";
import { dirname, join } from "node:path";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { openBlobStore, parseEnv } from "@/server/platform";
import { screenshotOf, startTraffic, uploadRun } from "../faults/traffic";
import { ADMIN_TOKEN } from "../support/api-client";
import { createStorage } from "../support/database";
import { freePort, startPostgres } from "../support/postgres.mjs";
import { eventually, regreen, startProcess } from "../support/regreen-process";
import { playwrightReport } from "../support/reports";
import { gate, startScriptedModel } from "../support/scripted-model";
import { snapshot } from "../support/snapshot";
import { endedAttempts, uploadRedTill } from "../support/till-repair";
import { BUGS, fixes } from "../system/runner/till";
import { startS3 } from "./s3-server";

let postgres, s3;
beforeAll(async () => {
  [postgres, s3] = [await startPostgres(), await startS3()];
});
afterAll(async () => {
  postgres?.stop();
  await s3?.stop();
});

const inBucket = () => ({ ...s3.env, REGREEN_S3_PREFIX: randomUUID() });

async function newStorage(url: string | null = postgres.url) {
  const { env, remove } = await createStorage(url);
  onTestFinished(remove);
  return { env, root: dirname(env.REGREEN_DATA_DIR) };
}

async function serve(env) {
  const server = await startProcess(env);
  onTestFinished(() => server.end().then(() => {}));
  return server;
}

const rowsOf = (contents, table: string) => contents.tables[table].map((row) => JSON.parse(row));

test("three servers start together on an empty PostgreSQL, and two runners share their work", async () => {
  const { env, root } = await newStorage();
  const shared = { ...env, ...inBucket(), REGREEN_SECRET: "one secret for all of the servers of this test" };
  const servers = await Promise.all(
    ["a", "b", "c"].map((name) => serve({ ...shared, REGREEN_DATA_DIR: join(root, name) })),
  );
  const [a, b, c] = servers;

  const uploads = await Promise.all(servers.map((server) => uploadRun(server, "1")));
  expect(uploads.map(({ status }) => status).sort()).toEqual([200, 200, 201]);
  expect((await c.end()).exitCode).toBe(0);

  // Each runner is held at its first step until the other has got there too.
  const held = [gate(), gate()];
  const [first, ...rest] = fixes(BUGS.total);
  const { token } = await a.api.access.createToken.mutate({ name: "runners", scope: "runner" });
  for (const [index, server] of [a, b].entries()) {
    const model = await startScriptedModel([held[index].hold(first), ...rest]);
    const own = {
      REGREEN_URL: server.url,
      REGREEN_RUNNER_TOKEN: token,
      REGREEN_WORK_DIR: join(root, `runner-${index}`),
    };
    const runner = regreen(["runner", "--project", "one", "two"], { ...own, ...model.env });
    onTestFinished(async () => void (runner.kill(), await runner, await model.close()));
  }
  await Promise.all(["one", "two"].map((project) => uploadRedTill(a, join(root, project), project)));
  await Promise.all(held.map(({ reached }) => reached));
  for (const { open } of held) open();

  for (const project of ["one", "two"]) expect(await endedAttempts(b, project)).toMatchObject([{ status: "fixed" }]);
  const contents = await snapshot(shared);
  expect(rowsOf(contents, "Session")).toHaveLength(2);
  const failures = uploads[0].body.failures.map(({ id }) => id);
  const attachments = rowsOf(contents, "Attachment").filter(({ failureId }) => failures.includes(failureId));
  expect(attachments).toHaveLength(3);
  for (const server of [a, b]) {
    const answer = await server.request(`/api/attachments/${attachments[0].id}`);
    expect(Buffer.from(await answer.arrayBuffer())).toEqual(screenshotOf("1"));
  }
  expect(["a", "b", "c"].filter((name) => existsSync(join(root, name, "blobs")))).toEqual([]);
});

test("an embedded database moves to PostgreSQL and S3 with equal contents, and back", async () => {
  const { env, root } = await newStorage(null);
  const server = await serve(env);
  await server.api.config.update.mutate({ project: "default", settings: { repository: "/shop.git" } });
  for (const run of ["1", "2"]) await uploadRun(server, run);
  await eventually("sessions", async () => (await server.api.remediation.list.query({ project: "default" })).items[1]);
  await server.end();
  const before = await snapshot(env);
  const moved = { ...(await newStorage()).env, ...inBucket() };
  const back = { REGREEN_DATA_DIR: join(root, "back") };

  for (const [index, [from, to]] of [
    [env, moved],
    [moved, back],
  ].entries()) {
    const archive = join(root, `${index}.tar.gz`);
    expect(await regreen(["backup", archive], from)).toMatchObject({ exitCode: 0, stderr: "" });
    expect(await regreen(["restore", archive], to)).toMatchObject({ exitCode: 0, stderr: "" });
    expect(await snapshot(to)).toEqual(before);
  }

  expect(Object.keys(before.files)).toHaveLength(6);
  expect((await uploadRun(await serve(moved), "3")).status).toBe(201);
});

test("a backup of a busy PostgreSQL is of one moment", async () => {
  const { env, root } = await newStorage();
  const traffic = startTraffic(await serve(env));
  await eventually("reports", () => traffic.acknowledged.size > 3);
  const [archive, earlier] = [join(root, "busy.tar.gz"), [...traffic.acknowledged.values()]];
  const backup = await regreen(["backup", archive], env);
  await traffic.stop();
  const copy = (await newStorage()).env;

  // The restore checks every foreign key.
  expect([backup.stderr, (await regreen(["restore", archive], copy)).stderr]).toEqual(["", ""]);

  const contents = await snapshot(copy);
  const complete = rowsOf(contents, "Report").filter(({ state }) => state === "complete");
  expect(complete.map(({ id }) => id)).toEqual(expect.arrayContaining(earlier));
  expect(rowsOf(contents, "Notification")).toHaveLength(complete.length);
  for (const { id } of rowsOf(contents, "Attachment")) expect(contents.files).toHaveProperty([`attachments/${id}`]);
});

test("SIGTERM lets an upload under way finish", async () => {
  const server = await serve((await newStorage()).env);
  const report = Buffer.from(playwrightReport([{ title: "pays" }]));
  const headers = { authorization: `Bearer ${ADMIN_TOKEN}`, expect: "100-continue" };
  const upload = request(`${server.url}/api/v1/reports`, { method: "POST", headers });
  await once(upload, "continue");

  const ended = server.end();
  await eventually("new requests to be refused", () =>
    server.request("/api/health").then(
      ({ ok }) => !ok,
      () => true,
    ),
  );
  const [answer] = await once(upload.end(report), "response");

  expect(answer.resume().statusCode).toBe(201);
  expect((await ended).exitCode).toBe(0);
});

test("the bucket takes streams, lists past one page, and tells a missing object", async () => {
  const store = await openBlobStore(parseEnv(inBucket()));
  const large = randomBytes(20 * 2 ** 20);
  await store.put("attachments/large", Readable.from([large]));
  for (let n = 0; n < 1000; n += 20) {
    await Promise.all(Array.from({ length: 20 }, (_, more) => store.put(`small/${n + more}`, Buffer.alloc(0))));
  }

  expect((await buffer(await store.get("attachments/large"))).equals(large)).toBe(true);
  expect(await Readable.from(store.list()).toArray()).toHaveLength(1001);
  await store.delete("attachments/large");
  expect(await store.get("attachments/large")).toBeNull();
});

test.each([
  ["REGREEN_S3_BUCKET", async () => "no-such-bucket"],
  ["REGREEN_S3_ACCESS_KEY_ID", async () => "nobody"],
  ["REGREEN_S3_SECRET_ACCESS_KEY", async () => "not-the-secret"],
  ["REGREEN_S3_ENDPOINT", async () => `http://127.0.0.1:${await freePort()}`],
])("a wrong %s stops the start, by name", async (name, value) => {
  const env = { ...(await newStorage()).env, ...s3.env, [name]: await value() };

  await expect(startProcess(env)).rejects.toThrow(`regreen: ${name}: cannot use`);
});

import { expect, onTestFinished, vi } from "vitest";
import { LEASE_SECONDS } from "@/lib/contracts/runner";
import { startSession } from "@/server/features/attempts";
import { lockSession, watchSession } from "@/server/features/sessions";
import { transact } from "@/server/platform";
import { test } from "../../support/fixtures";
import { PLAYED_RUNNER, playRunner } from "../../support/played-runner";
import { BROKEN, project, provenFix, queuedSession, run } from "./given";

const conflict = { data: { code: "CONFLICT" } };
const stepsOf = async ({ db }, id) =>
  (await db.commandStep.findMany({ where: { commandId: id }, orderBy: { id: "asc" } })).map((step) => step.status);

test("a notification sent many times at once has one session and one attempt", async ({ server }) => {
  await queuedSession(server);
  const { payload } = await server.db.session.findFirstOrThrow();

  const answers = await Promise.all(
    Array.from({ length: 5 }, () => server.api.testFailures.notify.mutate({ ...payload, notificationId: "again" })),
  );

  expect(new Set(answers.map((answer) => answer.sessionId)).size).toBe(1);
  expect(await server.db.attempt.count({ where: { notificationId: "again" } })).toBe(1);
});

test("without a repository the agent server refuses, and the refusal is audited", async ({ server }) => {
  await run(server, [BROKEN]);

  expect(await server.db.attempt.count()).toBe(0);
  const audit = await server.db.auditEvent.findFirstOrThrow({ where: { action: "notification.refused" } });
  expect(audit.after.reason).toContain("no repository");
});

test("a spent budget refuses sessions until the next UTC day", async ({ server }) => {
  server.clock.set("2027-03-01T10:00:00Z");
  await queuedSession(server, { settings: { dailyBudgetUsd: 1 } });
  const runner = await playRunner(server.api);
  await runner.emit({ type: "cost", costUsd: 0.6 }, { type: "cost", costUsd: 0.9 });
  const notify = (notificationId) =>
    server.api.testFailures.notify.mutate({ ...runner.work.notification, notificationId });
  expect(await notify("while some is left")).toMatchObject({ accepted: true });

  await runner.finish("escalated", { costUsd: 1 });
  expect(await notify("when it is spent")).toEqual({ accepted: false, reason: expect.stringContaining("$1 is spent") });

  server.clock.set("2027-03-02T00:00:01Z");
  expect(await notify("the next day")).toMatchObject({ accepted: true });
});

test("of runners that claim at once, one gets the session", async ({ server }) => {
  await queuedSession(server);

  const claims = await Promise.all(["a", "b", "c"].map((id) => playRunner(server.api, { runner: { id } })));

  expect(claims.filter(Boolean)).toHaveLength(1);
});

test("a runner with no key leaves a session to one that has a key", async ({ server }) => {
  const keyless = { id: "keyless", capabilities: { ...PLAYED_RUNNER.capabilities, modelKey: false } };
  await queuedSession(server);
  await playRunner(server.api, { project: "another" });

  expect(await playRunner(server.api, { runner: keyless })).toBeNull();
  server.clock.advance(60);
  expect(await playRunner(server.api, { runner: keyless })).not.toBeNull();
});

test("a lapsed lease is taken over, and its late result is refused", async ({ server }) => {
  const attempt = await queuedSession(server);
  const first = await playRunner(server.api);
  await first.say("Looking");
  server.clock.advance(LEASE_SECONDS - 1);
  await first.poll();
  server.clock.advance(LEASE_SECONDS + 1);

  await expect(first.finish("fixed")).rejects.toMatchObject(conflict);
  await server.settle();
  const second = await playRunner(server.api, { runner: { id: "second" } });

  expect(second.work.stored).toMatchObject({ reason: "taken-over", turns: [{ text: "Looking" }, { actor: "system" }] });
  await expect(first.poll()).rejects.toMatchObject(conflict);
  await second.finish("fixed");
  expect(await attempt.read()).toMatchObject({ status: "fixed", review: "open", tests: [{ outcome: "fixed" }] });
});

test("a session that loses three runners fails with the reason, and counts against no test", async ({ server }) => {
  const attempt = await queuedSession(server);

  for (const id of ["a", "b", "c"]) {
    await playRunner(server.api, { runner: { id } });
    server.clock.advance(LEASE_SECONDS + 1);
    await server.settle();
  }

  const error = expect.stringContaining("3 runners in a row stopped answering");
  expect(await attempt.read()).toMatchObject({ status: "failed", error, tests: [{ outcome: "not_attempted" }] });
});

test("events and results that arrive twice count once, and odd characters are stored", async ({ server }) => {
  const { read, sessionId } = await queuedSession(server);
  const runner = await playRunner(server.api);
  const events = [{ seq: 1, event: { type: "turn", turn: { actor: "agent", kind: "text", text: "a\0b\ud800" } } }];

  for (const _ of [1, 2]) await server.api.runner.emit.mutate({ lease: runner.lease, events });
  for (const _ of [1, 2]) await runner.finish("fixed");

  expect(await server.api.sessions.turns.query({ sessionId })).toMatchObject([{ text: "a\uFFFDb\uFFFD" }]);
  expect(await read()).toMatchObject({ status: "fixed", costUsd: 0.25 });
});

test("cancelling ends a waiting session at once, and a running one through its runner", async ({ server }) => {
  const waiting = await queuedSession(server);
  await server.api.remediation.cancel.mutate({ id: waiting.id });
  expect(await waiting.read()).toMatchObject({ status: "cancelled", tests: [{ outcome: "cancelled" }] });
  expect(await playRunner(server.api)).toBeNull();
  await expect(server.api.remediation.cancel.mutate({ id: waiting.id })).rejects.toMatchObject(conflict);

  const running = await queuedSession(server, { params: { branch: "other" }, tests: [{ ...BROKEN, title: "pays" }] });
  const runner = await playRunner(server.api);
  await server.api.remediation.cancel.mutate({ id: running.id });
  expect(await runner.poll()).toMatchObject({ cancelled: true });
  await runner.finish("cancelled");
  expect(await running.read()).toMatchObject({ status: "cancelled" });
});

test("a message moves forward through its steps and never back", async ({ server }) => {
  const { sessionId } = await queuedSession(server);
  const runner = await playRunner(server.api);
  const { commandId } = await server.api.sessions.send.mutate({ sessionId, text: "Look at the spinner" });

  expect((await runner.poll()).messages).toEqual([{ id: commandId, text: "Look at the spinner" }]);
  expect((await runner.poll([commandId])).messages).toEqual([]);
  for (const status of ["PROCESSING", "PROCESSING", "COMPLETE", "PROCESSING", "FAILED"]) {
    await runner.emit({ type: "command", commandId, status });
  }

  expect(await stepsOf(server, commandId)).toEqual(["COMMANDED", "PROCESSING", "COMPLETE"]);
});

test("a message that comes too late for a lease continues the session", async ({ server }) => {
  const { sessionId, read } = await queuedSession(server);
  const first = await playRunner(server.api);
  await server.api.sessions.send.mutate({ sessionId, text: "One more idea" });
  await first.finish("escalated");

  expect(await read()).toMatchObject({ status: "pending", completedAt: null });
  const second = await playRunner(server.api);
  expect(second.work.stored).toMatchObject({
    reason: "continued",
    costUsd: 0.25,
    signatures: [{ outcome: "escalated" }],
  });
  expect((await second.poll()).messages).toMatchObject([{ text: "One more idea" }]);
});

test("a published fix stands when its continuation is cancelled, and a merged one cannot be continued", async ({
  server,
}) => {
  const { id, sessionId, read } = await provenFix(server);
  await server.api.sessions.send.mutate({ sessionId, text: "Tidy it" });
  await server.api.remediation.cancel.mutate({ id });
  expect(await read()).toMatchObject({ status: "fixed" });

  await server.api.remediation.setReview.mutate({ id, review: "merged" });
  const { commandId } = await server.api.sessions.send.mutate({ sessionId, text: "Again" });

  const command = await server.db.command.findUniqueOrThrow({ where: { id: commandId } });
  expect(command).toMatchObject({ status: "FAILED", error: expect.stringContaining("has been merged") });
  expect(await read()).toMatchObject({ status: "fixed" });
});

test("a later session is told what an earlier one tried", async ({ server }) => {
  await queuedSession(server, { settings: { cooldownSeconds: 0 } });
  await (await playRunner(server.api)).finish("escalated");
  await run(server, [BROKEN]);

  const { work } = await playRunner(server.api);

  expect(work.earlierAttempts).toMatchObject([{ ending: "escalated", description: "Assert on the confirmation." }]);
  expect(Object.values(work.histories)).toMatchObject([{ recent: ["failed", "failed"] }]);
});

test("a runner is told the 12 files that ran just before a failure, the latest first", async ({ server }) => {
  const inFile = (name: string, rest = {}) => ({ title: `of ${name}`, file: `${name}.spec.ts`, ...rest });
  const early = Array.from({ length: 12 }, (_, index) => inFile(`early-${index}`));
  const late = [inFile("twice"), inFile("twice", { title: "again" }), inFile("off", { outcome: "skipped" })];
  // An earlier run has numbered the tests in another order.
  await run(server, [...late, ...early.toReversed()]);
  await queuedSession(server, { tests: [...early, ...late, { title: "in its own file" }, BROKEN, inFile("after")] });

  const { work } = await playRunner(server.api);

  const [{ ranAfter }] = Object.values(work.histories);
  expect(ranAfter).toEqual([inFile("twice", { title: "again" }), ...early.toReversed().slice(0, 11)]);
});

test("a reader on another server gets the turns after its cursor", async ({ server, start }) => {
  const { sessionId } = await queuedSession(server);
  const runner = await playRunner(server.api);
  await runner.say("one");
  const [{ id: cursor }] = await server.api.sessions.turns.query({ sessionId });
  const updates = watchSession((await start()).deps, sessionId, cursor);
  expect((await updates.next()).value).toMatchObject({ turns: [], session: { status: "investigating" } });

  await runner.say("two");

  expect((await updates.next()).value.turns).toMatchObject([{ text: "two" }]);
  await updates.return();
});

test("a set-up check goes to a runner and its steps come back", async ({ server }) => {
  await expect(server.api.setup.tryOnRunner.mutate({ project })).rejects.toThrow("Save a repository first");
  await server.api.config.update.mutate({ project, settings: { repository: "/nowhere/shop.git" } });
  await server.api.setup.tryOnRunner.mutate({ project });

  const { kind, lease } = await server.api.runner.claim.mutate({ runner: PLAYED_RUNNER, wait: false });
  const steps = [{ step: "clone", status: "failed", message: "No such repository." }];
  await server.api.runner.finishCheck.mutate({ lease, steps });

  expect(kind).toBe("check");
  expect(await server.api.setup.status.query({ project })).toMatchObject({
    mode: "branch",
    check: { state: "ended", steps },
  });
});

test("a request says when its session will not come to a failure", async ({ server }) => {
  const tests = ["a", "b"].map((title) => ({ title, error: `Error: no ${title}` }));
  const { report } = await queuedSession(server, { tests, settings: { maxSignatures: 1 } });
  const request = (index: number) => server.api.remediation.request.mutate({ failureIds: [report.failures[index].id] });

  expect((await request(0)).message).not.toContain("another request");
  expect(await request(1)).toMatchObject({ status: "joined", message: expect.stringContaining("another request") });
});

/** Sessions of one signature each, which may cost $2. */
async function queuedSessions(server, count: number, dailyBudgetUsd: number) {
  server.clock.set("2027-03-01T23:50:00Z");
  await queuedSession(server, { settings: { dailyBudgetUsd, hiddenTests: false, review: false } });
  const { payload } = await server.db.session.findFirstOrThrow();
  for (let n = 1; n < count; n++) await server.api.testFailures.notify.mutate({ ...payload, notificationId: `n${n}` });
}
const claim = (server, id: string) => playRunner(server.api, { runner: { id } });
const reserved = async ({ db }) => (await db.attempt.aggregate({ _sum: { reservedUsd: true } }))._sum.reservedUsd;

test("twenty sessions that start at once never reserve more than the budget", async ({ server, start }) => {
  await queuedSessions(server, 20, 7);
  const servers = [server, await start({ clock: server.clock })];
  const sessions = await server.db.session.findMany();

  // Runners all reach for the oldest session, so these are started directly, for each to race with the others.
  await Promise.all(
    sessions.map(({ id }, n) => {
      const { deps } = servers[n % 2];
      return transact(deps, async (tx) => startSession(deps, tx, await lockSession(deps, tx, id), `runner-${n}`));
    }),
  );

  expect(await reserved(server)).toBe(6);
  expect(await server.db.attempt.count({ where: { status: "pending" } })).toBe(17);
});

test("twenty runners that claim at once are each told only their share", async ({ server }) => {
  await queuedSessions(server, 20, 7);

  const claims = await Promise.all(Array.from({ length: 20 }, (_, n) => claim(server, `runner-${n}`)));

  expect(claims.filter(Boolean).map(({ work }) => work.budgetLeftUsd)).toEqual([2, 2, 2]);
});

test("a share covers the caps of hidden tests and the review, for each signature", async ({ server }) => {
  const tests = [BROKEN, { title: "pays", error: "Error: declined" }];
  await queuedSession(server, { tests, settings: { hiddenTestsMaxCostUsd: 0.75, reviewMaxCostUsd: 0.25 } });

  expect((await claim(server, "a")).work.budgetLeftUsd).toBe(2 * (2 + 0.75 + 0.25));
});

test("a session waits for a reserved budget, holds up no other project, and gets what is given back", async ({
  server,
}) => {
  await queuedSessions(server, 2, 3);
  const first = await claim(server, "a");
  await first.emit({ type: "cost", costUsd: 1.5 });
  expect(await claim(server, "b")).toBeNull();

  await server.api.config.update.mutate({ project: "other", settings: { repository: "/nowhere/other.git" } });
  await server.api.testFailures.notify.mutate({ ...first.work.notification, project: "other", notificationId: "o" });
  expect((await claim(server, "c")).work.notification.project).toBe("other");

  await first.finish("escalated", { costUsd: 1.5 });
  expect((await claim(server, "b")).work.budgetLeftUsd).toBe(1.5);
});

test("a share is released by a crash and a cancellation, and reserved anew by a take-over and a continuation", async ({
  server,
}) => {
  await queuedSessions(server, 1, 2);
  await (await claim(server, "a")).emit({ type: "cost", costUsd: 0.5 });
  server.clock.advance(LEASE_SECONDS + 1);
  await server.settle();
  expect(await reserved(server)).toBe(0);

  const second = await claim(server, "b");
  expect(second.work.budgetLeftUsd).toBe(1.5);
  await server.api.remediation.cancel.mutate({ id: second.work.attemptId });
  await second.finish("cancelled", { costUsd: 1 });
  expect(await reserved(server)).toBe(0);

  await server.api.sessions.send.mutate({ sessionId: second.lease.id, text: "Go on" });
  expect((await claim(server, "c")).work.budgetLeftUsd).toBe(1);
});

test("a share that outlasts midnight counts against the new day", async ({ server }) => {
  await queuedSessions(server, 2, 2);
  server.clock.set("2027-03-01T23:59:30Z");
  const first = await claim(server, "a");
  await first.emit({ type: "cost", costUsd: 0.5 });
  server.clock.advance(60);

  expect(await claim(server, "b")).toBeNull();
  await first.finish("escalated", { costUsd: 1.5 });
  expect((await claim(server, "b")).work.budgetLeftUsd).toBe(1);
});

test("a server that stood still for longer than a lease holds that against no runner", async ({ server }) => {
  const { sessionId } = await queuedSession(server);
  const runner = (await playRunner(server.api))!;
  await server.settle();

  const now = performance.now.bind(performance);
  const stalled = vi.spyOn(performance, "now").mockImplementation(() => now() + 300_000);
  onTestFinished(() => stalled.mockRestore());
  server.clock.advance(300);
  await runner.say("Still at work.");
  await server.settle();

  expect(await server.db.session.findUnique({ where: { id: sessionId } })).toMatchObject({
    state: "running",
    lostRunners: 0,
  });
});

// Run by fixture.spec.ts, which looks at what each leaves behind. Two of them fail on purpose.
import { readdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "../support";

test("passes", async ({ server: { api }, claudeSession: { sessionId, cwd } }) => {
  await writeFile(join(cwd, "left.txt"), "");
  await api.sessions.send.mutate({ sessionId, text: "hello" });
});

test("fails", async ({ server: { api }, claudeSession: { sessionId, cwd } }) => {
  expect(await readdir(cwd)).toEqual([]);
  expect(await api.sessions.turns.query({ sessionId })).toEqual([]);
  throw new Error("Failed on purpose.");
});

test.describe(() => {
  // Safe mode turns hooks off, so no agent is ever created.
  test.use({ claudeArgs: ["--safe-mode"], launchSeconds: 2 });
  test("never starts", ({ claudeSession }) => expect(claudeSession).toBeUndefined());
});

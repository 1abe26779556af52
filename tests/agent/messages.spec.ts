import { readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { apiClient } from "../support/api-client";
import { gate, refuse, say } from "../support/scripted-model";
import { config, expect, replying, test as base } from "./support";

const test = base.extend<{
  chat: { send(text: string): Promise<unknown>; states(): Promise<string[]>; turns(): Promise<string[]> };
}>({
  chat: ({ server: { api }, claudeSession: { sessionId } }, use) =>
    use({
      send: (text) => api.sessions.send.mutate({ sessionId, text }),
      states: async () =>
        (await api.sessions.get.query({ sessionId })).commands.map(({ status, error }) =>
          error ? `${status}: ${error}` : status,
        ),
      turns: async () => (await api.sessions.turns.query({ sessionId })).map(({ actor, text }) => `${actor}: ${text}`),
    }),
});
const eventually = <T>(look: () => Promise<T>) => expect.poll(look, { timeout: config.replyMs, intervals: [100] });

test.skip(config.liveKey !== null, "These read what the scripted model was sent.");

/** What is sent, and what the model reads if that differs. */
const MESSAGES: [string, string?][] = [
  [`"double" 'single' \`back\` $(touch made-by-substitution); #{pane_id} \\`],
  ["first\n\nthird\r\nfourth\nfifth", "first\n\nthird\nfourth\nfifth"],
  ["!touch made-by-shell-mode"],
  ["/exit"],
  ["C-c"],
  ["bell\x07 break\x03 end\x04 \x1b[201~\r!touch made-by-escape", "bell␇ break␃ end␄ ␛[201~\n!touch made-by-escape"],
  ["Enter Escape ; kill-server ; größe 測試 @note.txt", "Enter Escape ; kill-server ; größe 測試 \\@note.txt"],
  ["0123456789".repeat(1000)],
];

test("messages arrive as plain text and in order", async ({ chat, model, claudeSession: { cwd, tmux } }) => {
  await writeFile(join(cwd, "note.txt"), "text of the note");
  for (const [text] of MESSAGES) await chat.send(text);
  await eventually(chat.states).toEqual(MESSAGES.map(() => "COMPLETE"));

  const told = model.requests.at(-1)!.text;
  const arrivals = MESSAGES.map(([sent, read = sent]) => `${read}\n[chat `);
  for (const text of arrivals) expect(told).toContain(text);
  expect(arrivals.toSorted((a, b) => told.indexOf(a) - told.indexOf(b))).toEqual(arrivals);
  expect(told).not.toContain("text of the note");
  expect(await readdir(cwd)).toEqual(["note.txt"]);
  expect(await tmux.state()).toBe("alive");
});

test("two messages sent at once to a busy Claude keep their order, and each waits for its own answer", async ({
  chat,
  model,
  claudeSession: { tmux },
}) => {
  const [first, second] = [gate(), gate()];
  await chat.send("hello");
  await eventually(chat.states).toEqual(["COMPLETE"]);
  await eventually(() => tmux.screen()).not.toContain("esc to interrupt");
  model.use([say("Done."), first.hold(say("One.")), second.hold(say("Two.")), say("Three.")]);
  await tmux.enter("keep ", "busy");
  await first.reached;
  await Promise.all([chat.send("apples"), chat.send("pears")]);
  await eventually(chat.states).toEqual(["COMPLETE", "PROCESSING", "COMMANDED"]);

  first.open();
  await second.reached;
  expect(await chat.turns()).toContain("agent: One.");
  expect(await chat.states()).toEqual(["COMPLETE", "PROCESSING", "COMMANDED"]);
  second.open();
  await eventually(chat.states).toEqual(["COMPLETE", "COMPLETE", "COMPLETE"]);
  const fruit = (text: string) => text.match(/\b(apples|pears)\b/g);
  expect(fruit(model.requests.at(-1)!.text)).toEqual(fruit((await chat.turns()).join()));
});

test("the terminal's own typing, a refusal and its death all reach the chat", async ({
  chat,
  model,
  claudeSession: { tmux, cwd },
}) => {
  await chat.send("hello");
  await eventually(chat.states).toEqual(["COMPLETE"]);
  await tmux.enter("typed ", "by hand");
  await eventually(chat.turns).toEqual(["user: hello", "agent: Done.", "user: typed by hand", "agent: Done."]);

  await tmux.press("!");
  await expect.poll(() => tmux.screen()).toMatch(/^!/m);
  await tmux.press("-l", "touch made-by-draft ");
  await expect.poll(() => tmux.screen()).toContain("made-by-draft");
  await chat.send("past the draft");
  await eventually(chat.states).toEqual(["COMPLETE", "COMPLETE"]);
  expect(model.received()).not.toContain("made-by-draft");
  expect(await readdir(cwd)).toEqual([]);

  model.use(replying(refuse(400, "invalid_request_error", "A scripted refusal.")));
  await chat.send("refused");
  await eventually(async () => (await chat.states())[2]).toMatch(
    /^FAILED: Claude could not answer.*A scripted refusal/,
  );

  await execa("tmux", ["-L", tmux.name, "kill-server"]);
  await chat.send("anyone there?");
  await eventually(async () => (await chat.states())[3]).toBe("FAILED: The tmux session has ended.");
  await chat.send("still there?");
  expect((await chat.states())[4]).toBe("FAILED: The tmux session has ended.");
});

test("a hook call needs the session's own token, and a reader cannot send", async ({ server, chat, claudeSession }) => {
  const { sessionId, hookToken, cwd } = claudeSession;
  const body = JSON.stringify({ id: "1", event: { hook_event_name: "Stop", last_assistant_message: "By hook." } });
  const post = async (token: string | null) =>
    (await apiClient(server.url, token).request(`/api/v1/sessions/${sessionId}/hook`, { method: "POST", body })).status;
  expect([await post(null), await post(server.token), await post(hookToken)]).toEqual([401, 401, 204]);
  expect(await readFile(join(cwd, "../claude/terminal.json"), "utf8")).not.toContain(hookToken);

  const reader = await server.api.access.createToken.mutate({ name: "Agent tests: reader", scope: "read" });
  const sending = apiClient(server.url, reader.token).api.sessions.send.mutate({ sessionId, text: "hello" });
  await expect(sending.finally(() => server.api.access.revokeToken.mutate(reader))).rejects.toThrow("engineer");
  expect(await chat.turns()).toEqual(["agent: By hook."]);
});

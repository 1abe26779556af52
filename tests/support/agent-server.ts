import { EventEmitter, once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import superjson from "superjson";
import { type NotificationPayload, notificationPayload } from "@/lib/contracts/notification";

export type Behaviour = (response: ServerResponse, payload: NotificationPayload | null) => void;

export const answers =
  (status: number, body = "", headers: Record<string, string> = {}): Behaviour =>
  (response) =>
    void response.writeHead(status, headers).end(body);
export const returns = (data: unknown) => answers(200, JSON.stringify({ result: { data: superjson.serialize(data) } }));
export const accepts: Behaviour = (response, payload) => {
  const sessionId = `session-${payload?.notificationId}`;
  returns({ accepted: true, sessionId, sessionUrl: `https://agents.example.com/${sessionId}` })(response, payload);
};
export const refuses = (reason: string) => returns({ accepted: false, reason });
export const isDown: Behaviour = (response) => void response.destroy();
export const hangs: Behaviour = () => {};

interface Call {
  path: string;
  headers: IncomingHttpHeaders;
  body: string;
  payload: NotificationPayload | null;
  behaviour: Behaviour;
  /** For answering a call that was left hanging. */
  response: ServerResponse;
}

/** Stands in for another agent server, or for a webhook, on a loopback port. It accepts until told otherwise. */
export async function startAgentServer() {
  const calls: Call[] = [];
  const events = new EventEmitter();
  let behaviour = accepts;
  const server = createServer(async (request, response) => {
    const body = await text(request).catch(() => null);
    if (body === null) return;
    const path = request.url ?? "";
    const isNotify = path === "/api/trpc/testFailures.notify";
    const payload = isNotify ? notificationPayload.parse(superjson.parse(body)) : null;
    calls.push({ path, headers: request.headers, body, payload, behaviour, response });
    behaviour(response, payload);
    events.emit("call");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    calls,
    use: (next: Behaviour) => void (behaviour = next),
    received: () => calls.flatMap(({ payload }) => payload ?? []),
    accepted: () => calls.flatMap((call) => (call.behaviour === accepts && call.payload) || []),
    /** Resolves with the nth call, counted from 1. */
    async call(number: number) {
      while (calls.length < number) await once(events, "call");
      return calls[number - 1] as Call;
    },
    async close() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}

export type AgentServer = Awaited<ReturnType<typeof startAgentServer>>;

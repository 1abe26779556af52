import { setTimeout as sleep } from "node:timers/promises";
import { createTRPCUntypedClient, httpLink, TRPCClientError } from "@trpc/client";
import { z } from "zod";
import { type RunnerCall, runnerCalls, type RunnerInput, type RunnerOutput } from "@/lib/contracts/runner";
import { messageOf } from "@/lib/errors";
import type { RunnerConfig } from "../config";
import { log } from "../problem";

import superjson from "superjson";

const CALL_TIMEOUT_MS = 30_000;
/** How long a call is repeated: while nothing answers or the database is away, while the server answers with errors, and at shutdown. */
const PATIENCE_MS = { silent: 600_000, failing: 60_000, stopping: 3000 };

export type CallServer = <Call extends RunnerCall>(
  call: Call,
  input: RunnerInput<Call>,
  signal?: AbortSignal,
) => Promise<RunnerOutput<Call>>;

/** The HTTP status of the server's own refusal. Undefined when no answer of the server came. */
export function statusOf(error: unknown): number | undefined {
  if (!(error instanceof TRPCClientError)) return undefined;
  return z.object({ httpStatus: z.number() }).safeParse(error.data).data?.httpStatus;
}

export const isRefusal = (status: number | undefined): boolean =>
  status !== undefined && status < 500 && status !== 429;

/** Calls ride out a restart of the server. Once `stopping` fires they give up soon. */
export function connect(
  { serverUrl, token }: Pick<RunnerConfig, "serverUrl" | "token">,
  stopping: AbortSignal,
): CallServer {
  const headers = { authorization: `Bearer ${token}` };
  const client = createTRPCUntypedClient({
    links: [httpLink({ url: `${serverUrl}/api/trpc`, transformer: superjson, headers })],
  });

  async function send(call: RunnerCall, input: unknown, signal?: AbortSignal): Promise<unknown> {
    const started = Date.now();
    for (let tries = 0; ; tries++) {
      try {
        const timeout = AbortSignal.timeout(stopping.aborted ? PATIENCE_MS.stopping : CALL_TIMEOUT_MS);
        return await client.mutation(`runner.${call}`, input, {
          signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
        });
      } catch (error) {
        signal?.throwIfAborted();
        const status = statusOf(error);
        const patience = PATIENCE_MS[stopping.aborted ? "stopping" : status && status !== 503 ? "failing" : "silent"];
        if (isRefusal(status) || Date.now() - started > patience) throw error;
        if (tries === 2) log(`${serverUrl} is not answering (${messageOf(error)}). Trying again.`);
        await sleep(Math.min(200 * 2 ** tries, stopping.aborted ? 500 : 3000), undefined, { signal });
      }
    }
  }

  return async (call, input, signal) => {
    const { data, error } = runnerCalls[call].output.safeParse(await send(call, input, signal));
    if (error) {
      throw new Error(
        `The server's answer to ${call} is not what this runner expects. Run one version of Regreen on both.\n` +
          z.prettifyError(error),
      );
    }
    return data as RunnerOutput<typeof call>;
  };
}

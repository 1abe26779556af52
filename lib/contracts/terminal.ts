import { z } from "zod";

/** How long Claude may take from its launch to its first hook. */
export const START_SECONDS = 30;
export const IDLE_MINUTES = 120;

const name = z.string().regex(/^[\w-]{1,80}$/);
const promptId = z.string().max(200).optional();

/** What Claude Code gives a hook, as far as Regreen uses it. */
export const hookEvent = z.discriminatedUnion("hook_event_name", [
  z.object({ hook_event_name: z.literal("SessionStart"), tmuxSession: name, tmuxPane: z.string().regex(/^%\d+$/) }),
  z.object({ hook_event_name: z.literal("UserPromptSubmit"), prompt_id: promptId, prompt: z.string() }),
  z.object({
    hook_event_name: z.literal("PostToolBatch"),
    prompt_id: promptId,
    tool_calls: z.array(
      z.object({
        tool_name: z.string().max(200),
        tool_use_id: z.string().max(200),
        tool_input: z.unknown(),
        tool_response: z.unknown().optional(),
      }),
    ),
  }),
  z.object({ hook_event_name: z.literal("Stop"), last_assistant_message: z.string().optional() }),
  z.object({
    hook_event_name: z.literal("StopFailure"),
    error: z.string(),
    last_assistant_message: z.string().optional(),
  }),
  /** No hook is told the cost, but the status line's command is. */
  z.object({ hook_event_name: z.literal("Status"), cost: z.object({ total_cost_usd: z.number().nonnegative() }) }),
]);
export type HookEvent = z.infer<typeof hookEvent>;

export const hookCall = z.object({ id: z.string().min(1).max(200), event: hookEvent });
export type HookCall = z.infer<typeof hookCall>;

/** Ends each chat message in a terminal, so that the prompt's hook can tell which command was submitted. */
export const commandMark = (commandId: string): string => `[chat ${commandId}]`;

/** The last mark counts: a message may quote an earlier one. */
export const markedCommand = (prompt: string): string | undefined =>
  [...prompt.matchAll(/\[chat ([\da-f-]{36})\]/g)].at(-1)?.[1];

/** Each terminal has a tmux server to itself, whose socket is named like its session. */
export const attachCommand = (tmuxSession: string): string => `tmux -L ${tmuxSession} attach -t ${tmuxSession}`;

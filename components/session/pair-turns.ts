import type { Turn } from "@/lib/contracts/runner";

/** A turn and, if it is a tool call that has been answered, its result. */
export type Entry<Said extends Turn> = { turn: Said; result?: Said };

/** Tools may run side by side, so a result finds its call by id. One with no call stands alone. */
export function pairTurns<Said extends Turn>(turns: readonly Said[]): Entry<Said>[] {
  const entries: Entry<Said>[] = [];
  const unanswered = new Map<Turn["toolUseId"], Entry<Said>>();
  for (const turn of turns) {
    const call = turn.kind === "tool_result" ? unanswered.get(turn.toolUseId) : undefined;
    if (call) {
      call.result = turn;
      unanswered.delete(turn.toolUseId);
      continue;
    }
    const entry = { turn };
    entries.push(entry);
    if (turn.kind === "tool_call" && turn.toolUseId) unanswered.set(turn.toolUseId, entry);
  }
  return entries;
}

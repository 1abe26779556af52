import { type FinishedRun, finishedTestRun, type HookInput } from "./hook-input";
import { adviseAgent, describeEscalation } from "./messages";
import { parseCoverage } from "./parse-coverage";
import { parseTestResult } from "./parse-test-result";
import { recordRun } from "./record-run";
import { CLEAN_SLATE, type StateFile, type WatcherState, withDefaults } from "./state";

type HookOutput = {
  continue?: false;
  stopReason?: string;
  hookSpecificOutput: { hookEventName: FinishedRun["event"]; additionalContext: string };
};

export type Verdict =
  | { kind: "ignored" }
  | { kind: "passed"; state: StateFile }
  | { kind: "warned" | "escalated"; state: StateFile; output: HookOutput };

/** A new prompt after an escalation means that a person has looked and wants the work to go on. */
function forPrompt(state: WatcherState, promptId: string | undefined): WatcherState {
  const isResumed = state.escalation_reason !== null && promptId !== state.prompt_id;
  return { ...state, ...(isResumed && CLEAN_SLATE), prompt_id: promptId };
}

/** Given a hook event and the state file's content, decides the new content and what to print. It changes neither. */
export function check({ input, state }: { input: HookInput; state?: StateFile }, now = new Date()): Verdict {
  const run = finishedTestRun(input);
  if (!run) return { kind: "ignored" };

  const result = parseTestResult(run.output, run.exitCode);
  const before = forPrompt(withDefaults(state?.test_iteration), input.prompt_id);
  const after = recordRun(before, { command: run.command, coverage: parseCoverage(run.output), result }, now);
  const saved = { ...state, test_iteration: after };
  if (result.passed) return { kind: "passed", state: saved };

  const hookSpecificOutput = { hookEventName: run.event, additionalContext: adviseAgent(after) };
  const stopReason = describeEscalation(after);
  if (stopReason === null) return { kind: "warned", state: saved, output: { hookSpecificOutput } };
  return { kind: "escalated", state: saved, output: { continue: false, stopReason, hookSpecificOutput } };
}

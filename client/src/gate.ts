import type { Answer } from "./answer";

export type GateDecision = { passes: boolean; reason: string };

/** A test that passed on retry fails no build, so it needs no quarantine. Without an answer nothing is known. */
export function decideGate(answer: Answer | null): GateDecision {
  if (!answer) return { passes: false, reason: "Regreen gave no answer, so no failure counts as quarantined." };
  const { summary, runErrors, notRun = 0 } = answer;
  if (runErrors.length > 0) return { passes: false, reason: "The run has an error outside its tests." };
  // A global set-up that fails leaves no other trace in some formats.
  if (summary.total === 0) return { passes: false, reason: "The report holds no tests." };
  const failed = answer.failures.filter(({ outcome }) => outcome !== "flaky");
  const count = Math.max(summary.failed, failed.length);
  const open = count - failed.filter(({ quarantined }) => quarantined === true).length;
  if (open > 0) return { passes: false, reason: `Failures not quarantined: ${open} of ${count}.` };
  // A quarantined set-up test, or the first of a series, takes the tests after it along.
  if (notRun > 0) return { passes: false, reason: `Tests that were interrupted or never ran: ${notRun}.` };
  if (summary.skipped === summary.total) return { passes: false, reason: "Every test was skipped." };
  return { passes: true, reason: count > 0 ? "Every failure is quarantined." : "No test failed." };
}

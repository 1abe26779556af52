import type { ProjectSettings } from "@/lib/contracts/project-settings";
import type { Deps, Report } from "@/server/platform";
import { classify, flakesOf, type Verdict } from "./classify";
import { earlierResults, latestDefaultSignatures } from "./history/earlier-results";
import { quarantineCheck } from "./quarantine";

interface Unclassified {
  testNumber: number;
  signature: string;
  passedOnRetry: boolean;
}

/** Judges a new report's failures by the results stored now. */
export async function classifyFailures<Failure extends Unclassified>(
  deps: Deps,
  run: Pick<Report, "projectId" | "workflow" | "branch" | "commit" | "testedCommit" | "startedAt"> & {
    exceptReportId?: string;
  },
  settings: ProjectSettings,
  failures: Failure[],
  { byPolicy = true } = {},
): Promise<(Failure & Verdict & { quarantined: boolean; failingOnDefaultBranch: boolean; flakedAt: Date[] })[]> {
  if (failures.length === 0) return [];
  const { projectId, workflow, commit, testedCommit, startedAt } = run;
  const query = { ...settings, ...run, tests: failures.map((failure) => failure.testNumber) };
  const [histories, onDefault, isQuarantined] = await Promise.all([
    earlierResults(deps.db, query),
    run.branch === settings.defaultBranch ? null : latestDefaultSignatures(deps.db, query),
    quarantineCheck(deps, projectId, { byPolicy }),
  ]);
  return failures.map((failure) => {
    const { testNumber, signature, passedOnRetry } = failure;
    const facts = { signature, passedOnRetry, workflow, commit, testedCommit, startedAt };
    const history = histories.get(testNumber) ?? [];
    const verdict = classify(facts, history, settings);
    const flakedAt = settings.autoQuarantine && verdict.classification === "FLAKY" ? flakesOf(facts, history) : [];
    const failingOnDefaultBranch = onDefault?.get(testNumber)?.includes(signature) ?? false;
    const quarantined = isQuarantined({ testNumber, signature, classification: verdict.classification });
    return Object.assign({ ...failure }, verdict, { quarantined, failingOnDefaultBranch, flakedAt });
  });
}

import type { ProjectSettings } from "@/lib/contracts/project-settings";
import { earlierResults } from "@/server/history";
import type { Deps, Report } from "@/server/platform";
import { classify, type Verdict } from "./classify";

interface Unclassified {
  testNumber: number;
  signature: string;
  passedOnRetry: boolean;
}

/** Judges a new report's failures by the results stored now. */
export async function classifyFailures<Failure extends Unclassified>(
  { db, clock }: Deps,
  run: Pick<Report, "project" | "workflow" | "branch" | "commit" | "startedAt">,
  settings: ProjectSettings,
  failures: Failure[],
): Promise<(Failure & Verdict & { quarantined: boolean })[]> {
  if (failures.length === 0) return [];
  const { project, workflow, commit, startedAt } = run;
  const histories = await earlierResults(db, {
    ...settings,
    ...run,
    tests: failures.map((failure) => failure.testNumber),
  });
  const quarantines = await db.quarantine.findMany({
    where: { project, liftedAt: null, expiresAt: { gt: clock.now() } },
  });
  const quarantined = new Set(
    quarantines.flatMap(({ testNumber, signatures }) => signatures.map((each) => `${testNumber}:${each}`)),
  );
  return failures.map((failure) => {
    const { testNumber, signature, passedOnRetry } = failure;
    const facts = { signature, passedOnRetry, workflow, commit, startedAt };
    const verdict = classify(facts, histories.get(testNumber) ?? [], settings);
    return { ...failure, ...verdict, quarantined: quarantined.has(`${testNumber}:${signature}`) };
  });
}

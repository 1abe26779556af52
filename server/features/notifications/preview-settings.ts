import { subDays } from "date-fns/subDays";
import type { ProjectSettings } from "@/lib/contracts/project-settings";
import type { DecisionAction } from "@/lib/contracts/results";
import { getConfig } from "@/server/features/projects";
import { readFailures } from "@/server/features/reports";
import { classifyFailures, type Rehearsal, rehearsePolicy } from "@/server/features/tests";
import type { Deps, Report } from "@/server/platform";
import { runFactsOf } from "./decide-report";
import { decideCooldown } from "./decisions/admission";
import { type RunFacts, Thresholds } from "./decisions/thresholds";

const DAYS = 30;
const SHOWN = 100;
const REPORTS_PER_READ = 50;
const CLASS_SETTINGS = [
  "persistentAfter",
  "flakyAfterFlips",
  "historyResults",
  "historyDays",
  "defaultBranch",
] as const;
const POLICY_SETTINGS = [
  "autoQuarantine",
  "autoQuarantineAfter",
  "autoQuarantineDays",
  "autoQuarantineMaxPercent",
  "autoQuarantineLiftAfter",
] as const;

type Decision = { action: DecisionAction; reason: string };
type Change = Pick<Report, "startedAt" | "workflow" | "branch"> & {
  reportId: string;
  before: Decision;
  after: Decision;
};

export interface Preview {
  reports: number;
  changedCount: number;
  /** The latest ones. */
  changed: Change[];
  /** What the proposed policy would have quarantined. Null unless the policy is edited. */
  quarantined: Rehearsal["quarantined"] | null;
}

/** Decides reports in the order of their arrival, as if every notification had been accepted. */
function replayer(settings: ProjectSettings): (report: Report, run: RunFacts) => Decision {
  const thresholds = new Thresholds(settings);
  const lastSent = new Map<string, Date>();
  return ({ workflow, branch, createdAt }, run) => {
    const screening = thresholds.screen(run);
    const weighing = screening.kind === "skip" ? screening : thresholds.weigh(screening.failures, run.executed);
    if (weighing.kind === "skip") return { action: "skip", reason: weighing.reason };
    const lane = JSON.stringify([workflow, branch]);
    const last = lastSent.get(lane) ?? null;
    const cooldown = decideCooldown(settings, last, createdAt);
    if (cooldown.kind === "clear") lastSent.set(lane, createdAt);
    // A queued one is sent when the cooldown ends, unless it replaces one that is already waiting for that.
    if (cooldown.kind === "queue" && last && last <= createdAt) lastSent.set(lane, cooldown.until);
    return cooldown.kind === "clear"
      ? { action: "notify", reason: weighing.reason }
      : { action: cooldown.kind, reason: cooldown.reason };
  };
}

/**
 * Replays the last 30 days under the present and the proposed settings. Duplicates, the review cap and the global
 * limit hang on how attempts would have ended, so both replays leave them out.
 */
export async function previewSettings(
  deps: Deps,
  input: { projectId: string; settings: Partial<ProjectSettings> },
): Promise<Preview> {
  const { db, clock } = deps;
  const { projectId, settings } = await getConfig(db, input.projectId);
  const wanted = { ...settings, ...input.settings };
  const [present, proposed] = [replayer(settings), replayer(wanted)];
  // Then both sides are classed anew, so that only the settings differ between them.
  const classesChange = [...CLASS_SETTINGS, ...POLICY_SETTINGS].some((key) => wanted[key] !== settings[key]);
  const policies = [
    await rehearsePolicy(db, projectId, settings),
    await rehearsePolicy(db, projectId, wanted),
  ] as const;
  const where = { projectId, state: "complete", createdAt: { gte: subDays(clock.now(), DAYS) } } as const;
  const failing = await db.report.findMany({
    where: { ...where, OR: [{ failed: { gt: 0 } }, { flaky: { gt: 0 } }] },
    orderBy: [{ createdAt: "asc" }, { id: "asc" }],
  });

  const changed: Change[] = [];
  for (let start = 0; start < failing.length; start += REPORTS_PER_READ) {
    const reports = failing.slice(start, start + REPORTS_PER_READ);
    const failures = await readFailures(
      db,
      reports.map(({ id }) => id),
    );
    for (const report of reports) {
      const { id: reportId, startedAt, workflow, branch, decisionCode } = report;
      const own = failures.filter((failure) => failure.reportId === reportId);
      const runUnder = async (rules: ProjectSettings, policy: Rehearsal): Promise<RunFacts> => {
        if (!classesChange) return runFactsOf(report, own, decisionCode === "late");
        const named = own.map((failure) => ({ ...failure, reported: failure }));
        const past = { ...report, exceptReportId: reportId };
        const judged = await classifyFailures(deps, past, rules, named, { byPolicy: false });
        await policy.next(report, judged);
        return runFactsOf(report, judged, decisionCode === "late");
      };
      const before = present(report, await runUnder(settings, policies[0]));
      const after = proposed(report, await runUnder(wanted, policies[1]));
      if (before.action !== after.action) changed.push({ reportId, startedAt, workflow, branch, before, after });
    }
  }
  return {
    reports: await db.report.count({ where }),
    changedCount: changed.length,
    changed: changed.slice(-SHOWN).reverse(),
    quarantined: POLICY_SETTINGS.some((key) => wanted[key] !== settings[key])
      ? policies[1].quarantined.slice(-SHOWN)
      : null,
  };
}

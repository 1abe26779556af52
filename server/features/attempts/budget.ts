// What a project may start. A reservation is a field of its attempt, so it cannot outlive the work that it is for.
import type { ProjectSettings } from "@/lib/contracts/project-settings";
import type { Config } from "@/server/features/projects";
import type { Admission, RepairSession } from "@/server/features/sessions";
import type { Db, Deps, Tx } from "@/server/platform";

/** Sums of floating-point dollars are a little off. */
const ROUNDING_USD = 1e-9;

const utcDay = (moment: Date): string => moment.toISOString().slice(0, 10);

interface Budget {
  /** Not yet spent today. */
  leftUsd: number;
  /** Of that, what running sessions may still spend. Past midnight it counts against the new day. */
  reservedUsd: number;
}

/** One statement, so that an amount on its way from reserved to spent is seen exactly once. */
async function readBudget({ clock }: Deps, db: Db, { projectId, settings }: Config): Promise<Budget> {
  const [row] = await db.$queryRaw<{ spent: number | null; reserved: number | null }[]>`
    SELECT
      (SELECT "costUsd" FROM "DailySpend" WHERE "projectId" = ${projectId} AND day = ${utcDay(clock.now())}::date) AS spent,
      (SELECT sum("reservedUsd") FROM "Attempt"
        WHERE "projectId" = ${projectId} AND status IN ('investigating', 'verifying')) AS reserved`;
  return { leftUsd: settings.dailyBudgetUsd - (row?.spent ?? 0), reservedUsd: row?.reserved ?? 0 };
}

export async function budgetLeft(deps: Deps, db: Db, config: Config): Promise<number> {
  return (await readBudget(deps, db, config)).leftUsd;
}

/**
 * All that an attempt's caps allow or, if less, all that is left of the day. Null while others have reserved part
 * of that: they may give it back, so it waits rather than start with too little.
 */
export async function shareFor(
  deps: Deps,
  db: Db,
  config: Config,
  { attemptId, resume }: Pick<RepairSession, "attemptId" | "resume">,
): Promise<number | null> {
  // A push needs no model. A terminal's change needs no fixer, but is checked like any other.
  if (resume === "approved") return 0;
  const { settings } = config;
  const perSignature =
    (resume === "prove" || resume === "moved" ? 0 : settings.maxCostUsd) +
    (settings.hiddenTests ? settings.hiddenTestsMaxCostUsd : 0) +
    (settings.review ? settings.reviewMaxCostUsd : 0);
  const signatures = await db.attemptTest.groupBy({ by: "signature", where: { attemptId } });
  const { leftUsd, reservedUsd } = await readBudget(deps, db, config);
  if (leftUsd <= 0 || perSignature === 0) return 0;
  const share = Math.min(leftUsd, perSignature * Math.min(signatures.length, settings.maxSignatures));
  return share + reservedUsd <= leftUsd + ROUNDING_USD ? share : null;
}

export async function addSpending({ clock }: Deps, tx: Tx, projectId: string, costUsd: number): Promise<void> {
  const day = new Date(utcDay(clock.now()));
  await tx.dailySpend.upsert({
    where: { projectId_day: { projectId, day } },
    create: { projectId, day, costUsd },
    update: { costUsd: { increment: costUsd } },
  });
}

/** The agent server's own criteria for starting or continuing a session. */
export function admit(settings: ProjectSettings, budgetLeftUsd: number): Admission {
  if (!settings.enabled) return { accepted: false, reason: "The Claude integration is switched off for this project." };
  if (!settings.repository) {
    return { accepted: false, reason: "The project has no repository. An admin can set one on its set-up page." };
  }
  if (budgetLeftUsd <= 0) {
    const reason = `The daily budget of $${settings.dailyBudgetUsd} is spent. It renews at midnight UTC, or an admin can raise it.`;
    return { accepted: false, reason };
  }
  return { accepted: true };
}

import { posix } from "node:path";
import { addSeconds } from "date-fns/addSeconds";
import { firstLine, plural } from "@/lib/format";
import { routes } from "@/lib/routes";
import { stripColours } from "@/readers";
import { getConfig } from "@/server/features/projects";
import { latestRuns, resultOf, type StandingReport } from "@/server/features/reports";
import { pathsIn } from "@/server/features/tests";
import { ForgeError, forgeFor, list, type Markup, type Status } from "@/server/forges";
import type { Deps, Report, Test } from "@/server/platform";

const SHOWN = 15;

interface TestedFailure {
  name: string;
  message: string;
  url: string;
  test: Pick<Test, "file" | "package">;
  line: number | null;
  stack: string | null;
  kind: "new" | "on-default-branch" | "flaky";
}

interface TestedRun {
  report: Report;
  url: string;
  failures: TestedFailure[];
}

function describeOne({ report, url, failures }: TestedRun, defaultBranch: string, { code }: Markup): string[] {
  const section = (kind: TestedFailure["kind"], heading: string): string => {
    const items = failures
      .filter((failure) => failure.kind === kind)
      .map(
        ({ name, message, url }) =>
          `${code(name)}: ${code(firstLine(message) || "no message", 160)} ([details](${url}))`,
      );
    return items.length > 0 ? `**${heading}** (${items.length})\n${list(items, SHOWN)}` : "";
  };
  const { workflow, commit, passed, failed, flaky, skipped, runErrors } = report;
  const errors = runErrors.map((error) => code(firstLine(error)));
  const gaps = [
    report.shardsMissing > 0 && `${report.shardsMissing} of ${plural(report.shardTotal ?? 0, "shard")} did not arrive.`,
    report.notRun > 0 && `${plural(report.notRun, "test")} did not run.`,
  ].filter(Boolean);
  return [
    `#### ${code(workflow)}${commit ? ` at ${code(commit.slice(0, 12))}` : ""}: ${resultOf(report)}`,
    `${passed} passed, ${failed} failed, ${flaky} flaky, ${skipped} skipped. [Report](${url})`,
    gaps.length > 0 ? `**The run is incomplete.** ${gaps.join(" ")}` : "",
    errors.length > 0 ? `**The run itself failed**\n${list(errors, 5)}` : "",
    section("new", "New in this pull request"),
    section("on-default-branch", `Already failing on ${code(defaultBranch)}`),
    section("flaky", "Flaky"),
  ];
}

/** It passes if the pull request has no failure of its own and its runs are whole. */
function verdictOf(runs: TestedRun[]): { passes: boolean; headline: string; description: string } {
  const count = (kind: TestedFailure["kind"]): number =>
    runs.flatMap((run) => run.failures).filter((failure) => failure.kind === kind).length;
  const [fresh, flaky, inherited] = [count("new"), count("flaky"), count("on-default-branch")];
  const broken = runs.some((run) => resultOf({ ...run.report, failed: 0 }) !== "passed");
  const headline = fresh > 0 ? plural(fresh, "new failure") : broken ? "the run did not complete" : "no new failures";
  const others = [flaky > 0 && `${flaky} flaky`, inherited > 0 && `${inherited} already failing on the default branch`];
  return { passes: fresh === 0 && !broken, headline, description: [headline, ...others].filter(Boolean).join(", ") };
}

/** The comment on a tested pull request: the latest run of each workflow. */
function describeRuns(runs: TestedRun[], defaultBranch: string, markup: Markup, takesCommands: boolean): string {
  const blocks = [
    `### Regreen: ${verdictOf(runs).headline}`,
    ...runs.flatMap((run) => describeOne(run, defaultBranch, markup)),
  ];
  const offer =
    takesCommands && runs.some(({ failures }) => failures.length > 0)
      ? " Write `/regreen fix` to ask for a fix, with any notes after it."
      : "";
  return markup.document(blocks, `<sub>This comment is updated with each run.${offer}</sub>`);
}

/** Each failure at the line of its test's file that its stack names, else at the test. Its own come first. */
async function marksOf(deps: Deps, projectId: string, failures: TestedFailure[]): Promise<Status["marks"]> {
  const pathOf = await pathsIn(deps, projectId);
  const marks = failures.map(({ test, name, message, line, stack, kind }) => {
    const path = pathOf(test);
    const inStack = Number.parseInt(stack?.split(`${posix.basename(path)}:`)[1] ?? "");
    return { path, line: inStack || (line ?? 1), title: name, message: stripColours(message), isOwn: kind === "new" };
  });
  return marks.filter(({ path }) => path).sort((a, b) => Number(b.isOwn) - Number(a.isOwn));
}

const CLAIM_SECONDS = 60;

async function testedRun(
  { db, publicUrl }: Deps,
  { report, rerun }: StandingReport,
  project: string,
): Promise<TestedRun> {
  const failures = await db.failure.findMany({
    where: { reportId: report.id, replaced: false },
    orderBy: { position: "asc" },
    omit: { snippet: true },
    include: { test: { select: { name: true, variant: true, file: true, package: true } } },
  });
  return {
    report,
    url: publicUrl + routes.report(project, report.id),
    failures: failures
      .filter(({ testNumber }) => !rerun.has(testNumber))
      .map(
        ({ id, test, message, line, stack, classification, quarantined, failingOnDefaultBranch }): TestedFailure => ({
          name: test.variant ? `${test.name} [${test.variant}]` : test.name,
          ...{ message, test, line, stack },
          url: publicUrl + routes.failure(project, id),
          kind:
            classification === "FLAKY" || quarantined ? "flaky" : failingOnDefaultBranch ? "on-default-branch" : "new",
        }),
      ),
  };
}

export async function commentOnPull(deps: Deps, reportId: string): Promise<void> {
  const { db, clock } = deps;
  const report = await db.report.findUnique({ where: { id: reportId } });
  if (!report?.pr) return;
  const { projectId, branch, pr } = report;
  const { project, settings } = await getConfig(db, projectId);
  const { pulls, takesCommands } = forgeFor(deps.env, settings);
  if (!pulls || !settings.commentOnPullRequests) return;

  await db.pullComment.createMany({ data: { projectId, pr, busyUntil: new Date(0) }, skipDuplicates: true });
  const { count } = await db.pullComment.updateMany({
    where: { projectId, pr, busyUntil: { lte: clock.now() } },
    data: { busyUntil: addSeconds(clock.now(), CLAIM_SECONDS) },
  });
  if (count === 0) throw new Error("This comment is being written for another report.");
  try {
    const latest = (await latestRuns(db, { projectId, branch, pr })).flatMap(({ reports }) => reports);
    const runs: TestedRun[] = [];
    for (const each of latest) runs.push(await testedRun(deps, each, project));
    await pulls.comment(
      deps,
      pr,
      `tests:${projectId}`,
      describeRuns(runs, settings.defaultBranch, pulls.markup, takesCommands),
    );
    const { commit } = report;
    const ofCommit = runs.filter((run) => run.report.commit === commit);
    if (!commit || ofCommit.length === 0) return;
    const failures = pulls.isRich ? ofCommit.flatMap((run) => run.failures) : [];
    const status: Status = {
      ...verdictOf(ofCommit),
      ...(failures.length > 0 && { marks: await marksOf(deps, projectId, failures), button: { command: "fix", pr } }),
      commit,
      name: `regreen/${project}`,
      url: deps.publicUrl + routes.report(project, reportId),
    };
    await pulls.setStatus(deps, status).catch((error: unknown) => {
      // A token that may only comment is enough.
      if (!(error instanceof ForgeError && error.advice)) throw error;
      deps.log.info({ err: error, reportId }, "the forge took no status");
    });
  } finally {
    await db.pullComment.updateMany({ where: { projectId, pr }, data: { busyUntil: new Date(0) } });
  }
}

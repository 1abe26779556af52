import { readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import {
  asApproved,
  type HeldFix,
  isApproved,
  isProposal,
  type PushedFix,
  type RepairWork,
  type SignatureResult,
} from "@/lib/contracts/runner";
import { fetchBranch, fetchFailingCommit, fixBranchName, pushCommit, PushRefused } from "../git/remote";
import { fetchTestedMerge, moveCommits, type TestedMerge } from "../git/tested-merge";
import { Problem } from "../problem";
import { enterSuite } from "../workspace";
import type { Session } from "./session";
import { provenAs, pushSigned } from "./signed-push";

/** The commits of an attempt: `base` is the failing one, and `head` adds each fix or proposal. */
export interface FixLine {
  branch: string;
  base: string;
  head: string;
  /** The stored fixes and proposals that `head` holds. */
  fixed: SignatureResult[];
  /** The branch was already there when this lease began. */
  pushed: boolean;
  /** The branch's tip is not the one that the server knows of. */
  unreported?: boolean;
  /** Set if `base` is the merge that CI tested. The commits are then moved to the pull request's own when pushed. */
  tested?: TestedMerge | null;
}

/** Whether a result's commit is part of the line. */
export const isKept = (result: SignatureResult | undefined): boolean =>
  result !== undefined && (result.outcome === "fixed" || isProposal(result));

function branchOf({ stored, notification, attemptId, settings }: RepairWork): string {
  if (stored?.pushed) return stored.pushed.branch;
  const name = fixBranchName(notification.failedTests[0]?.title ?? "", attemptId, settings.fixBranchPrefix);
  return stored?.rejectedCount ? `${name}-${stored.rejectedCount + 1}` : name;
}

const HELD_REF = "refs/heads/held";

/** git reads and writes a bundle as a file. */
async function withBundleFile<Result>({ site }: Session, use: (file: string) => Promise<Result>): Promise<Result> {
  const file = join(site.folder, "held.bundle");
  return use(file).finally(() => rm(file, { force: true }));
}

/** Gets back commits that only the server has, whichever runner made them. Their base has been run before. */
async function restoreHeld(session: Session, { baseCommit, headCommit, bundle }: HeldFix): Promise<void> {
  const { repository, signal } = session.site;
  await fetchFailingCommit(repository, { ...session.work.notification, commit: baseCommit, manual: true }, signal);
  await withBundleFile(session, async (file) => {
    await writeFile(file, bundle, "base64");
    await repository.local(["bundle", "unbundle", file]);
    await repository.local(["update-ref", HELD_REF, headCommit]);
  });
}

/** Fetches the failing commit, or what an earlier lease of this session pushed or held on top of it. */
export async function fetchFixLine(session: Session): Promise<FixLine> {
  const { repository, signal, settings } = session.site;
  const { notification, manual } = session.work;
  await repository.create();
  const fetchCommit = (): Promise<string> => fetchFailingCommit(repository, { ...notification, manual }, signal);
  const merge = await fetchTestedMerge(
    repository,
    { ...notification, target: settings.defaultBranch, fetchCommit },
    signal,
  );
  // A fix that was proven again on a later commit no longer stands on the merge.
  const tested = merge && merge.commit === (session.work.stored?.pushed?.baseCommit ?? merge.commit) ? merge : null;
  const line = await findLine(session, tested);
  await enterSuite(session.site, line.base, { workflow: notification.workflow, test: notification.failedTests[0] });
  // After a rebase the failing commit is on no branch, but a round on the new tip never runs it.
  if (manual && session.work.stored?.reason !== "moved") await noteFork(session);
  return { ...line, tested: line.base === tested?.merge ? tested : null };
}

/** Only a person's request gets this far with a commit that is on no branch of the repository. */
async function noteFork({ site, work: { notification } }: Session): Promise<void> {
  const { repository, signal, sandbox } = site;
  const tip = await fetchBranch(repository, notification.branch, signal);
  const isOn = async (head: string | null): Promise<boolean> =>
    head !== null && repository.holds(head, notification.commit ?? head);
  site.isFork = !(await isOn(tip)) && !(await isOn(await fetchBranch(repository, site.settings.defaultBranch, signal)));
  if (site.isFork && !sandbox.sandboxed)
    throw new Problem(`A fork's commit is run only in the sandbox. ${sandbox.reason}`);
}

async function findLine(session: Session, tested: TestedMerge | null): Promise<FixLine> {
  const { site, work } = session;
  const { repository, signal } = site;
  const { stored, notification, manual } = work;
  const branch = branchOf(work);

  const keptIn = async (head: string | null): Promise<SignatureResult[]> => {
    const kept: SignatureResult[] = [];
    const messages = head ? await repository.local(["log", "--max-count=50", "--format=%B", head]) : "";
    for (const result of stored?.signatures.filter(isKept) ?? []) {
      const { commit } = result;
      if (head && commit && (messages.includes(provenAs(commit)) || (await repository.holds(head, commit))))
        kept.push(result);
    }
    return kept;
  };
  const out = stored && (await fetchBranch(repository, branch, signal));
  const tip =
    out && tested ? await moveCommits(repository, { from: tested.commit, head: out, onto: tested.merge }) : out;
  const fixed = await keptIn(tip);
  if (stored?.pushed) {
    const [base, unreported] = [tested?.merge ?? stored.pushed.baseCommit, out !== stored.pushed.headCommit];
    if (tip && fixed.length > 0) return { branch, base, head: tip, fixed, pushed: true, unreported };
    throw new Problem(
      `The branch ${branch} is gone or was rewritten, so its fix cannot be continued. Request a new fix.`,
    );
  }
  // What was approved is pushed as it is, whatever else the branch may have gained.
  if (stored?.held && (fixed.length === 0 || stored.reason === "approved")) {
    const { baseCommit: base, headCommit: head } = stored.held;
    await restoreHeld(session, stored.held);
    return { branch, base, head, fixed: await keptIn(head), pushed: false };
  }
  const base = tested?.merge ?? (await fetchFailingCommit(repository, { ...notification, manual }, signal));
  if (!tip || fixed.length === 0) return { branch, base, head: base, fixed: [], pushed: false };
  // A runner pushed and died before it reported. A report without a commit leaves the base to be found again.
  const forkedAt = await repository.local(["merge-base", base, tip]);
  return { branch, base: forkedAt, head: tip, fixed, pushed: true, unreported: true };
}

async function describeCommits({ site }: Session, { base, head }: FixLine): Promise<Omit<PushedFix, "branch">> {
  const flags = ["--stdout", "--binary", "--no-signature"];
  const patch = await site.repository.local(["format-patch", ...flags, `${base}..${head}`]);
  return { baseCommit: base, headCommit: head, patch: `${patch.replaceAll("\0", "")}\n` };
}

/** Pushes the commits, unless the lease has lapsed or the attempt was cancelled meanwhile. */
export async function pushFixLine(session: Session, line: FixLine): Promise<PushedFix> {
  const { site, held, say } = session;
  const { branch, tested } = line;
  const base = tested?.commit ?? line.base;
  const head = tested
    ? await moveCommits(site.repository, { from: line.base, head: line.head, onto: base })
    : line.head;
  const commits = await describeCommits(session, { ...line, base, head });
  // With the results stored first, a runner that takes over can recognise the branch as this attempt's.
  await held.flush();
  await held.refresh();
  let headCommit = head;
  try {
    await pushCommit(site.repository, { commit: head, branch }).catch(async (error: unknown) => {
      const signed =
        error instanceof PushRefused &&
        error.wantsSignatures &&
        (await pushSigned(session, { branch, base, head }, line));
      if (!signed) throw error;
      headCommit = signed;
    });
  } catch (error) {
    if (error instanceof PushRefused) error.patch = commits.patch;
    throw error;
  }
  say(`Pushed ${headCommit.slice(0, 7)} to ${branch}.`);
  return { branch, ...commits, headCommit, ...(headCommit !== line.head && { movedFrom: line.head }) };
}

/** Packs the commits for the server to keep until a person has answered. */
export async function holdFixLine(session: Session, line: FixLine): Promise<HeldFix> {
  const { repository } = session.site;
  await repository.local(["update-ref", HELD_REF, line.head]);
  const bundle = await withBundleFile(session, async (file) => {
    await repository.local(["bundle", "create", "--quiet", file, `${line.base}..${HELD_REF}`]);
    return readFile(file, "base64");
  });
  session.say("The proposal stays in Regreen. Nothing is pushed until it is approved.");
  return { ...(await describeCommits(session, line)), bundle };
}

const isUnsound = (result: SignatureResult): boolean =>
  isProposal(result) && result.proof?.review?.verdict === "unsound";

/** Whether a line with these results stays unpushed. One that is already out stays out. */
export function mustHold({ site }: Session, line: FixLine, results: SignatureResult[]): boolean {
  if (line.pushed) return false;
  return results.some(site.settings.proposals === "hold" ? isProposal : isUnsound);
}

/**
 * What becomes of a new result on a line that is already pushed. A pull request that is no draft may be merged at any
 * moment, so it takes no change that still needs an answer. Nor does a draft take one that is unsound.
 */
export function admitToLine(line: FixLine, result: SignatureResult): SignatureResult {
  if (!line.pushed || !isProposal(result)) return result;
  const questions = result.proof?.questions ?? [];
  const approved = line.fixed.find((before) => before.signature === result.signature && isApproved(before));
  if (!isUnsound(result)) {
    if (line.fixed.some(isProposal)) return result;
    // The question about hidden tests gives only their number, so the same words may be about other tests.
    const isAnswered = (asked: string): boolean | undefined => approved?.proof?.questions.includes(asked);
    if (approved && !result.proof?.hiddenTests?.failed && questions.every(isAnswered)) return asApproved(result);
  }
  const reason = `The change needs a person's answer, so it does not join what is already pushed to ${line.branch}. To have it as a proposal, request a new fix once that is merged or closed.`;
  return { ...result, commit: null, reason: [reason, ...questions].join("\n\n") };
}

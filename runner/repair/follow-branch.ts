// Someone wants a fix on a branch that has moved since the proof. The fix is put on the tip, and proven there.
import { asApproved, isApproved, MENDED_MEANWHILE, type SignatureResult } from "@/lib/contracts/runner";
import { fetchBranch } from "../git/remote";
import { moveCommits } from "../git/tested-merge";
import { Problem } from "../problem";
import { describeMiss } from "../prompts/user-prompts";
import { enterSuite } from "../workspace";
import { asKept, type FailureGroup, held, isWorthKeeping } from "./decisions";
import type { FixLine } from "./fix-line";
import type { Session } from "./session";
import { withProof } from "./signature-proof";

/** The new result, why there is none, or null if the tests no longer fail without the fix. */
function proveAgain(
  session: Session,
  group: FailureGroup,
  before: SignatureResult,
  { base, head }: FixLine,
  wasOnMerge: boolean,
): Promise<SignatureResult | string | null> {
  const { questions = [], review = null, reason = "", tests = [] } = before.proof ?? {};
  const passed = tests.filter(({ status }) => status === "PASSED" || status === "NEEDS_REVIEW");
  const failedAlways = before.proof?.before.failed === before.proof?.before.runs && !before.proof?.recipe;
  // Passing on the tip says nothing of a flake, nor of a failure that may need the merge with the target branch.
  const passMeansMended = failedAlways && !wasOnMerge;
  return withProof(
    session,
    group,
    base,
    async (proof) => {
      const { status, tests: reproduced, reason: found } = proof.reproduction;
      session.say(found);
      const stillFails = reproduced.some(({ samples }) => samples.some(({ outcome }) => outcome === "failed"));
      if (status !== "REPRODUCED") return status === "NOT_REPRODUCED" && !stillFails && passMeansMended ? null : found;
      // The change is the same, so its review stands, and so does a question that the review raised.
      const fresh = (await proof.prove(head, before.cause ?? undefined, { reviewed: true })).proof;
      const lost = fresh.tests.some(
        ({ id, status: now }) =>
          passed.some((test) => test.id === id) && !["PASSED", "NEEDS_REVIEW", "NOT_REPRODUCED"].includes(now),
      );
      if (lost || !isWorthKeeping(fresh)) return describeMiss(fresh, proof.misses());
      const question = fresh.questions.find((asked) => !questions.includes(asked));
      if (question) return `It raises a new question. ${question}`;
      const result = asKept(before, head, {
        ...(questions.length > 0 ? held(fresh, questions, reason) : fresh),
        review,
      });
      return isApproved(before) ? asApproved(result) : result;
    },
    { briefly: failedAlways },
  );
}

export type Followed = { line: FixLine; results: SignatureResult[] } | { missed: string };

export async function followBranch(session: Session, old: FixLine, groups: FailureGroup[]): Promise<Followed> {
  const { repository, signal, clean } = session.site;
  const { branch, workflow, failedTests } = session.work.notification;
  const tip = await fetchBranch(repository, branch, signal);
  if (!tip) return { missed: `${branch} is gone.` };
  await enterSuite(session.site, tip, { workflow, test: failedTests[0] });
  const at = `${branch} at ${tip.slice(0, 7)}`;
  session.say(`Proving the fix again on ${at}.`);
  const head = await moveCommits(repository, { from: old.base, head: old.head, onto: tip }).catch((error: unknown) => {
    if (error instanceof Problem) return null;
    throw error;
  });
  // A runner never forces, so the moved commits get a branch of their own.
  const name = `${old.branch.replace(/-on-[\da-f]{7}$/, "")}-on-${tip.slice(0, 7)}`;
  const line: FixLine = { branch: name, base: tip, head: head ?? tip, fixed: [], pushed: false };

  const results: SignatureResult[] = [];
  for (const before of old.fixed) {
    const group = groups.find(({ signature }) => signature === before.signature);
    const after = group && (await proveAgain(session, group, before, line, Boolean(old.tested)));
    if (typeof after === "string") {
      const why = head ? `The fix is not proven on ${at}. ${after}` : `The fix conflicts with ${at}.`;
      return { missed: clean.text(`${why}\n\nClose it and request a new one.`, 4000) };
    }
    results.push(after ?? { ...before, commit: line.head });
    if (after) line.fixed.push(after);
  }
  return line.fixed.length > 0 ? { line, results } : { missed: MENDED_MEANWHILE };
}

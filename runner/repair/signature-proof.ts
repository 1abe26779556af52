import type { Cause, TestOutcome } from "@/lib/contracts/attempt";
import type { Observation } from "@/lib/contracts/evidence";
import type { NamedRecipe, ProofProgress, ProofResult, ProofTiming } from "@/lib/contracts/proof";
import { asApproved, isProposal, type Rejection, type SignatureResult } from "@/lib/contracts/runner";
import { once } from "@/lib/once";
import { isStep } from "@/lib/steps";
import { isCommitId } from "../git/remote";
import type { Failure } from "../prompts/failure";
import { type Miss, openProof, type Reproduction, type RunSample } from "../proof";
import type { Cleaner } from "../text";
import { projectOptions } from "../workspace";
import { asKept, type FailureGroup, isWhollyFixed, isWorthKeeping } from "./decisions";
import { askReviewer, hiddenTestsFor, needsHiddenTests, withoutHiddenTests, withReview } from "./scrutiny";
import type { Session, WrittenTests } from "./session";

/** Masked. `hiddenFailures` is for people, and goes into no prompt and no transcript. */
export type Judged = { proof: ProofResult } & Pick<SignatureResult, "hiddenFailures">;

/** Whoever made a change, this is the one way in which a session judges it. */
export interface SignatureProof {
  reproduction: Reproduction;
  /** A failing run on the base, with a trace if one can be had. The first call may run the test. Not masked. */
  tracedFailure(id: string): Promise<RunSample | undefined>;
  /** With its culprit, which the first call searches for. */
  describeFailure(): Promise<Failure>;
  /** `reviewed`: the same diff has had its review in another signature's proof. */
  prove(head: string, cause: Cause | undefined, options?: { reviewed: boolean }): Promise<Judged>;
  /** The failed reruns of the latest proof. Not masked. */
  misses(): Miss[];
}

/** The proposals for a signature that a person has refused. With one, the cause is the product. */
export const rejectionsOf = ({ work }: Session, { signature }: FailureGroup): Rejection[] =>
  work.stored?.rejections?.filter((rejection) => rejection.signature === signature) ?? [];

function greenOf({ work }: Session, { targets }: FailureGroup): string | undefined {
  return targets.flatMap(({ id }) => work.histories[id]?.lastPassingCommit ?? []).find(isCommitId);
}

/** The requests that were slowest in CI's trace of the failure, if it has one. */
async function lateInCi({ held }: Session, { targets }: FailureGroup): Promise<string> {
  const query = { what: "timeline", failureId: targets[0].id, lease: held.lease } as const;
  const stored = await held.call("observe", query, held.signal);
  const seen = stored ? (JSON.parse(stored) as Observation) : null;
  if (seen?.what !== "timeline") return "";
  const requests = seen.events.flatMap((event) => (event.type === "network" && event.phase !== "request" ? event : []));
  const slowest = requests.toSorted((a, b) => (b.duration ?? 0) - (a.duration ?? 0)).slice(0, 2);
  return [seen.passingRun?.summary, ...slowest.map(({ url }) => url)].join("\n");
}

function cleanProof(proof: ProofResult, clean: Cleaner): ProofResult {
  const { reason, findings, tests, neighbours, culprit } = proof;
  const all = (texts: string[]): string[] => texts.map((text) => clean.text(text));
  const cleanRecipe = (recipe: NamedRecipe | null): NamedRecipe | null =>
    recipe && {
      id: clean.text(recipe.id),
      description: clean.text(recipe.description),
      command: clean.text(recipe.command),
    };
  return {
    ...proof,
    recipe: cleanRecipe(proof.recipe),
    ...{ questions: all(proof.questions), checked: all(proof.checked), notChecked: all(proof.notChecked) },
    culprit: culprit && { ...culprit, subject: clean.text(culprit.subject), author: clean.text(culprit.author) },
    checks: proof.checks.map((check) => ({ ...check, output: clean.text(check.output) })),
    reason: clean.text(reason),
    findings: findings.map((finding) => ({ ...finding, message: clean.text(finding.message) })),
    tests: tests.map((test) => ({
      ...test,
      name: clean.text(test.name),
      recipe: cleanRecipe(test.recipe),
      reason: clean.text(test.reason),
      reruns: test.reruns.map((run) => (run.error ? { ...run, error: clean.text(run.error) } : run)),
    })),
    neighbours: neighbours && {
      ...neighbours,
      broken: neighbours.broken.map(({ name, error }) => ({ name: clean.text(name), error: clean.text(error) })),
    },
  };
}

/** Reproduces a signature on `base` and lends the proof to `use`, with its progress shown and its time counted. */
export async function withProof<Result>(
  session: Session,
  group: FailureGroup,
  base: string,
  use: (proof: SignatureProof) => Promise<Result>,
  { briefly = false } = {},
): Promise<Result> {
  const { site, held, spent } = session;
  const { settings, clean } = site;
  let round = 0;
  const stored = session.work.stored?.signatures.find(({ signature }) => signature === group.signature);
  let lastReview = stored && isProposal(stored) ? stored.proof?.review : null;
  function counted<Step extends { timing: ProofTiming }>(step: Step): Step {
    spent.testsMs += step.timing.setupMs + step.timing.testsMs;
    return step;
  }
  const onProgress = ({ message, ...counts }: ProofProgress): void =>
    held.emit({
      type: "proof",
      signature: group.signature,
      round,
      progress: { ...counts, message: clean.text(message) },
    });
  const late = lateInCi(session, group).catch(() => "");
  const proof = await openProof({
    ...projectOptions(site, "proof"),
    repository: site.repository.path,
    base,
    green: greenOf(session, group),
    tests: group.targets.map((test) => ({
      ...test,
      signature: test.errorPattern ?? test.signature,
      hints: late.then((words) => ({
        words: `${test.error}\n${words}`,
        failedAt: [test.lastSeen, test.firstSeen],
        ranAfter: session.work.histories[test.id]?.ranAfter,
      })),
    })),
    checks: settings.checks,
    scratch: site.paths.proof,
    keepTraces: true,
    shortSearch: briefly,
    maxRuns: settings.proofMaxRuns,
    maxMinutes: settings.proofMaxMinutes,
    suiteMinutes: settings.suiteMaxMinutes,
    onProgress,
  });
  try {
    const reproduction = counted(await proof.reproduce());
    const describeFailure = once(async (): Promise<Failure> => {
      const search = counted(await proof.findCulprit());
      if (search.green) session.say(search.reason);
      return { group, reproduction, search };
    });
    const layHiddenTests = once(async (): Promise<WrittenTests> => {
      const written = await hiddenTestsFor(session, await describeFailure());
      if ("files" in written) session.say(counted(await proof.keepHiddenTests(written)).reason);
      return written;
    });

    const traced = new Map<string, Promise<RunSample | undefined>>();
    function tracedFailure(id: string): Promise<RunSample | undefined> {
      const failure = traced.get(id) ?? proof.traceFailure(id).then((answer) => counted(answer).failure);
      traced.set(id, failure);
      return failure;
    }

    async function prove(head: string, cause: Cause | undefined, { reviewed = false } = {}): Promise<Judged> {
      round++;
      held.emit({ type: "stage", stage: "verifying" });
      const failure = await describeFailure();
      const needsTests =
        reproduction.status === "REPRODUCED" && !isStep(group.targets[0]) && (await needsHiddenTests(site, base, head));
      const hidden = needsTests ? await layHiddenTests() : null;
      let result = cleanProof(counted(await proof.prove({ head, cause })), clean);
      if (hidden && "reason" in hidden) result = withoutHiddenTests(result, clean.text(hidden.reason));
      if (isWorthKeeping(result) && !reviewed) {
        if (settings.review)
          onProgress({ stage: "review", message: "A separate conversation is reviewing the change" });
        result = withReview(result, await askReviewer(session, failure, result), settings.review ? lastReview : null);
        lastReview = result.review;
      }
      const hiddenFailures = proof
        .hiddenFailures()
        .map(({ name, error = "" }) => ({ name: clean.text(name, 500), error: clean.text(error, 2000) }));
      return { proof: result, hiddenFailures };
    }
    return await use({ reproduction, describeFailure, prove, tracedFailure, misses: () => proof.misses() });
  } finally {
    await proof.close();
  }
}

export interface Amendment {
  /** The failing commit. */
  base: string;
  head: string;
  groups: FailureGroup[];
  /** The fixes and proposals that are on the branch. */
  fixed: SignatureResult[];
  /** What has been proven on `head` already. */
  results: SignatureResult[];
}

/** A proposal's tests count as fixed here: they pass, whatever a person will say of the change. */
const testsThat = (wanted: TestOutcome, results: SignatureResult[]): string[] =>
  results
    .map(asApproved)
    .flatMap(({ tests }) => tests.filter(({ outcome }) => outcome === wanted).map(({ failureId }) => failureId));

/** Tests that earlier commits fixed pass whatever the change does, so while others are open it must prove one of them. */
function gainsNothing({ fixed, results }: Amendment): boolean {
  const done = new Set(
    fixed
      .map(asApproved)
      .filter(isWhollyFixed)
      .map(({ signature }) => signature),
  );
  const before = testsThat("fixed", fixed);
  const hasOpenTests = results.some(({ signature }) => !done.has(signature));
  return hasOpenTests && testsThat("fixed", results).every((id) => before.includes(id));
}

/**
 * Why a further change may not join a branch of fixes, or null. It was proven against the failing commit, where the
 * tests of earlier fixes fail and so are no neighbours. This proves those again.
 */
export async function objectionTo(session: Session, amendment: Amendment): Promise<string | null> {
  if (gainsNothing(amendment)) return "The change is not kept: it proves no test that was still failing.";
  const { base, head, groups, fixed, results } = amendment;
  for (const before of fixed) {
    const group = groups.find(({ signature }) => signature === before.signature);
    if (!group) continue;
    const after =
      results.find(({ signature }) => signature === before.signature) ??
      (await withProof(session, group, base, async (proof) =>
        asKept(before, head, (await proof.prove(head, undefined, { reviewed: true })).proof),
      ));
    // A result in `results` is published with its own questions. One that is only proven again here is not.
    const question =
      results.includes(after) || !isProposal(after)
        ? undefined
        : after.proof?.questions.find((asked) => !before.proof?.questions.includes(asked));
    if (question) return `The change is not kept: it raises a new question about an earlier fix. ${question}`;
    // A rare flake that did not show again says nothing against the change.
    const standing = [...testsThat("fixed", [after]), ...testsThat("not_reproduced", [after])];
    const lost = group.targets.find(({ id }) => testsThat("fixed", [before]).includes(id) && !standing.includes(id));
    if (lost) return session.site.clean.text(`The change is not kept: with it, ${lost.name} is no longer proven.`);
  }
  return null;
}

import fc from "fast-check";
import { expect, test } from "vitest";
import { attemptStatus, END_STATUSES, isOpen } from "@/lib/contracts/attempt";
import { next } from "@/server/features/attempts/lifecycle/next";
import { opened } from "@/server/features/attempts/lifecycle/proposal";

const HOUR = 3_600_000;
const limits = { enabled: true, maxWaitHours: 2, maxSessionHours: 5, maxExternalHours: 3 };
const sweep = { type: "deadline-checked", limits, obstacle: "runner" };

const fresh = (external) => ({
  ...{ ...opened(new Date(0)), external, costUsd: 0, reservedUsd: 0, scripted: false, notes: null, allFixed: false },
  ...{ fixBranch: null, fixCommit: null, review: null, prUrl: null, publishDueAt: null, publishTries: 0 },
  ...{ fixDescription: null, rerunPassed: null, regressedAt: null },
  ...{ proposal: null, heldCommit: null, answeredBy: null, results: [], rejections: [], closeDueAt: null },
});

const of = fc.constantFrom;
const event = (type, fields = {}) => fc.record({ type: fc.constant(type), ...fields });
const [usd, ending, commit] = [fc.nat(5), of(...END_STATUSES), of("a", "b")];
const pushed = fc.option(fc.record({ branch: of("fix"), headCommit: commit }));
const PROPOSAL = {
  ...{
    signature: "s",
    outcome: "escalated",
    commit: "a",
    diff: "+9.99",
    tests: [{ failureId: "f", outcome: "escalated" }],
  },
  proof: { status: "NEEDS_REVIEW", questions: ["Was it meant?"], tests: [{ id: "f", status: "NEEDS_REVIEW" }] },
};
const proposing = (where) =>
  event("finished", {
    result: fc.record({ status: of("escalated"), error: of(null), signatures: of([PROPOSAL]), costUsd: usd, ...where }),
    publish: fc.boolean(),
  });
const drafting = proposing({ pushed: fc.record({ branch: of("fix"), headCommit: commit }) });
const holding = proposing({ pushed: of(null), held: fc.record({ headCommit: commit }) });
const approval = event("approved", { by: of("Ada"), publish: fc.boolean() });
const events = fc.oneof(
  ...["handed-over", "cancel-requested", "continued", "publication-requested"].map((type) => event(type)),
  { weight: 3, arbitrary: event("started", { shareUsd: usd }) },
  event("stage-reached", { stage: of("investigating", "verifying") }),
  event("model-answered", { model: of("a") }),
  event("cost-reported", { totalUsd: usd }),
  event("terminal-spent", { usd }),
  event("finished", {
    result: fc.record({ status: ending, error: of(null), signatures: of([]), pushed, costUsd: usd }),
    publish: fc.boolean(),
  }),
  ...[drafting, holding, approval].map((arbitrary) => ({ weight: 2, arbitrary })),
  event("rejected", { by: of("Ada"), notes: of("") }),
  event("stopped", { error: of(null, "Lost.") }),
  event("notes-added", { notes: of("A hint") }),
  event("linked", { url: of("https://agents.example/1") }),
  event("reported", { status: of(...attemptStatus.options) }),
  event("review-changed", { review: of("open", "merged", "closed"), by: of("Grace") }),
  event("rerun-judged", { fixCommit: commit, passed: fc.boolean(), failedOnSameCode: fc.boolean() }),
  event("branch-moved", { by: of("Ada") }),
  event("applying-ended", { refusal: of(null) }),
  event("regressed", { fixCommit: commit }),
);
const entry = (event) => fc.record({ event, hours: of(0, 0, 0, 1, 2), times: of(1, 1, 2) });
const start = event("started", { shareUsd: usd });
/** Too long for chance to find. */
const approvalOfHeld = fc.tuple(...[start, holding, approval, start, drafting].map(entry));
const story = fc
  .array(fc.oneof({ weight: 30, arbitrary: fc.tuple(entry(events)) }, approvalOfHeld), { maxLength: 40, size: "max" })
  .map((parts) => parts.flat());

/** Every move of a story, with a sweep after each event and a last one long after. */
function* play(external, entries) {
  let [state, now] = [fresh(external), 0];
  for (const { event, hours, times } of [...entries, { event: sweep, hours: 5, times: 1 }]) {
    now += hours * HOUR;
    for (const each of [...Array(times).fill(event), sweep]) {
      // A runner holds commits only while none are pushed, and always reports those that it has pushed.
      if (each.type === "finished" && state.fixCommit && !each.result.pushed) continue;
      const [before, step] = [state, next(state, each, new Date(now))];
      state = { ...state, ...step?.set, results: step?.results ?? state.results };
      yield { event: each, before, step, after: state, now };
    }
  }
}
const always = (holds) =>
  fc.assert(
    fc.property(fc.boolean(), story, (external, entries) => void holds([...play(external, entries)])),
    { seed: 13, numRuns: 1000 },
  );

const reopens = ({ event, before, step }) =>
  step &&
  (["continued", "rejected", "branch-moved"].includes(event.type) || (event.type === "approved" && before.heldCommit));
const answers = ({ before, after }) => before.proposal !== "approved" && after.proposal === "approved";

test("an attempt ends once for each time it is opened or continued", () => {
  always((moves) => {
    const continued = moves.filter(reopens);
    const replaced = moves.filter(({ step }) => step?.tests?.replace);
    const endings = moves.filter((move) => move.step?.set.completedAt && !replaced.includes(move));
    expect(endings).toHaveLength(1 + continued.length);
    expect(replaced.length).toBeLessThanOrEqual(1);
    const changedOnceEnded = moves.filter(
      ({ before, after }) => !isOpen(before.status) && after.status !== before.status,
    );
    expect(
      changedOnceEnded.filter((move) => !continued.includes(move) && !replaced.includes(move) && !answers(move)),
    ).toEqual([]);
  });
});

test("the sweep ends an attempt when it is past its deadline, and never sooner", () => {
  always((moves) => {
    let [due, started] = [(moves[0].before.external ? 3 : 2) * HOUR, false];
    for (const { event, before, step, after, now } of moves) {
      if (reopens({ event, before, step })) [due, started] = [now + 2 * HOUR, false];
      if (step && event.type === "started" && !started) [due, started] = [now + 5 * HOUR, true];
      if (event !== sweep || !isOpen(before.status)) continue;
      expect(isOpen(after.status)).toBe(now < due);
      if (step) expect(step.tests).toEqual({ outcome: "not_attempted" });
    }
  });
});

test("a late result from another agent server replaces a deadline's ending, and no other ending", () => {
  let replacements = 0;
  always((moves) => {
    let endedBy = null;
    for (const { event, before, after } of moves) {
      if (before.external && endedBy && event.type === "reported" && !isOpen(event.status)) {
        if (endedBy === sweep) {
          expect(after).toMatchObject({ status: event.status, error: null });
          [endedBy, replacements] = [event, replacements + 1];
        } else expect(after.status).toBe(before.status);
      }
      if (isOpen(before.status) && !isOpen(after.status)) endedBy = event;
    }
  });
  expect(replacements).toBeGreaterThan(10);
});

test("only a running attempt holds a reservation, and each dollar is counted once", () => {
  always((moves) => {
    const idle = moves.filter(({ after }) => after.status === "pending" || !isOpen(after.status));
    expect(idle.filter(({ after }) => after.reservedUsd !== 0)).toEqual([]);
    expect(moves.reduce((sum, { step }) => sum + (step?.spentUsd ?? 0), 0)).toBe(moves.at(-1).after.costUsd);
  });
});

test("a proposal becomes a fix only by a person's approval or a merge, and only once it is pushed", () => {
  const seen = { approved: 0, merged: 0, pushedOnApproval: 0 };
  always((moves) => {
    for (const move of moves) {
      const { event, before, step, after } = move;
      if (answers(move)) {
        expect(event.type === "approved" || event.review === "merged").toBe(true);
        expect([step.audit.action, after.answeredBy]).toEqual(["proposal.approved", event.by]);
        seen[event.review ?? "approved"]++;
      }
      if (isOpen(after.status)) continue;
      if (["waiting", "closed"].includes(after.proposal)) {
        expect(after).toMatchObject({ status: "escalated", answeredBy: null, results: [PROPOSAL] });
        expect(after.review).toBe(after.proposal === "waiting" ? "open" : "closed");
      }
      if (after.proposal === "approved" && after.results.length > 0) {
        expect(after).toMatchObject({ heldCommit: null, fixBranch: "fix", results: [{ outcome: "fixed" }] });
        if (before.heldCommit) seen.pushedOnApproval++;
      }
      if (after.heldCommit) expect(after).toMatchObject({ status: "escalated", fixBranch: null, publishDueAt: null });
    }
  });
  for (const count of Object.values(seen)) expect(count).toBeGreaterThan(3);
});

test("a rejection leaves no commit behind, is recorded once, and has a pushed draft closed", () => {
  let closings = 0;
  always((moves) => {
    const rejections = moves.filter(({ event, step }) => step && event.type === "rejected");
    expect(moves.at(-1).after.rejections).toHaveLength(rejections.length);
    for (const { before, step, after } of rejections) {
      expect(["waiting", "closed"]).toContain(before.proposal);
      expect(after).toMatchObject({ status: "pending", review: null, fixCommit: null, heldCommit: null, patch: null });
      expect(after.results).toMatchObject([{ commit: null }]);
      expect(step.job).toBe(before.fixBranch ? "close" : undefined);
      if (step.job) closings++;
    }
  });
  expect(closings).toBeGreaterThan(3);
});

test.each([
  ["a", "approved", "fixed"],
  ["another", "waiting", "escalated"],
])(
  "an approval of the held commit a, pushed as a copy of %s, leaves the proposal %s",
  (movedFrom, proposal, status) => {
    const state = { ...fresh(false), status: "investigating", proposal: "approved", heldCommit: "a", review: "open" };
    const pushed = { branch: "fix", headCommit: "b", movedFrom };
    const result = { status: "escalated", error: null, signatures: [PROPOSAL], costUsd: 0, pushed };
    const step = next(state, { type: "finished", result, publish: true }, new Date(0));
    expect({ ...state, ...step?.set }).toMatchObject({ proposal, status, fixCommit: "b", heldCommit: null });
  },
);

import { expect } from "vitest";
import { answer, edit, read } from "../../support/scripted-model";
import { test } from "./scene";
import { BUGS, fixes, git, SOURCE, TESTS, undo } from "./till";

test("one commit is credited with two signatures, and an amendment may not undo either", async ({ scene }) => {
  const bothAtOnce = [read(SOURCE), undo(BUGS.total), undo(BUGS.change), answer({ cause: "code" })];
  const session = await scene.failing([BUGS.total, BUGS.change], bothAtOnce);
  const fixed = await session.run();
  expect(fixed).toMatchObject({ status: "fixed", fixes: [{ commit: fixed.fixCommit }, { commit: fixed.fixCommit }] });
  expect(fixed.fixes[1]?.description).toContain("An earlier commit");

  scene.model.use([read(SOURCE), edit(SOURCE, BUGS.total.old, BUGS.total.new), answer({ cause: "code" })]);
  await session.send("Multiply after all.");
  const amended = await session.run();
  expect(amended.transcript).toMatch(/not kept: with it, .*adds prices is no longer proven/);
  expect(await git(session.till.remote, "rev-parse", fixed.fixBranch!)).toBe(fixed.fixCommit);
});

test("a signature that is proven for one of its tests is published, and a message takes up the rest", async ({
  scene,
}) => {
  const sameError = [
    { file: TESTS, old: 'equal(total([100, 250]), 350, "The total', new: 'ok(total([100, 250]) === 350, "The sum' },
    { file: TESTS, old: 'equal(change(500, 350), 150, "The change', new: 'ok(change(500, 350) === 150, "The sum' },
  ];
  const settings = { maxRounds: 1 };
  const session = await scene.failing([BUGS.total, BUGS.change, ...sameError], fixes(BUGS.total), { settings });
  const partial = await session.run();
  expect(partial).toMatchObject({ status: "partial", fixes: [{ outcome: "fixed" }], review: "open" });
  expect(partial.outcomes).toEqual({ "adds prices": "fixed", "gives change": "escalated" });

  const comment = [read(SOURCE), edit(SOURCE, "export const total", "// Fixed.\nexport const total"), answer()];
  scene.model.use([...fixes(BUGS.total), ...comment, ...fixes(BUGS.change)]);
  await session.send("Try again.");
  expect(await session.run()).toMatchObject({ status: "partial", fixCommit: partial.fixCommit });

  await session.send("The change is worked out backwards.");
  const whole = await session.run();
  expect(scene.model.received()).toContain("for only some of the tests");
  expect(whole).toMatchObject({ status: "fixed", outcomes: { "adds prices": "fixed", "gives change": "fixed" } });
});

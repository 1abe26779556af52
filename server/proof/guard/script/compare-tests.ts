import type { Finding } from "@/lib/contracts/proof";
import { NAME_SEPARATOR } from "@/lib/contracts/results";
import { found } from "../patch";
import { compareAssertions } from "./compare-assertions";
import { STRENGTH, strengthOf } from "./strength";
import type { TestCase } from "./test-cases";

const nameOf = (test: TestCase): string => test.titlePath.join(NAME_SEPARATOR);

/** In a test with no assertion, the waits and `throw`s are what it checks. */
function compareChecks(before: TestCase, after: TestCase): Finding[] {
  // Without a title it is a file of helpers, whose waits are only steps.
  if (before.reached.length > 0 || before.titlePath.length === 0) return [];
  const live = after.reached.filter((each) => !each.dead && !each.swallowed && strengthOf(each.claim) > STRENGTH.none);
  const left = after.checks + live.length;
  if (left >= before.checks) return [];
  const message = `"${nameOf(after)}" has no assertion, and keeps ${left} of the ${before.checks} checks that stood for one.`;
  return [found(left === 0 ? "assertion-dropped" : "assertion-changed", after, message)];
}

function compareTest(before: TestCase, after: TestCase): Finding[] {
  const findings = [...compareAssertions(before.reached, after.reached, after), ...compareChecks(before, after)];
  if (after.conditions > before.conditions)
    findings.push(found("test-skipped", after, `"${nameOf(after)}" now exists only under a condition.`));
  if (after.rows < before.rows)
    findings.push(found("test-removed", after, `"${nameOf(after)}" had ${before.rows} cases and has ${after.rows}.`));
  else if (after.table !== before.table)
    findings.push(found("expected-value-changed", after, `The cases of "${nameOf(after)}" are changed.`));
  return findings;
}

/** Each of a file's tests on the base must be there on the head, under its name and as strict. */
export function compareTests(base: readonly TestCase[], head: readonly TestCase[]): Finding[] {
  const left = new Set(head);
  return base.flatMap((before) => {
    const after = [...left].find((each) => nameOf(each) === nameOf(before));
    if (!after) return found("test-removed", before, `"${nameOf(before)}" is deleted or renamed.`);
    left.delete(after);
    return compareTest(before, after);
  });
}

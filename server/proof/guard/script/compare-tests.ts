import type { Finding } from "@/lib/contracts/proof";
import { NAME_SEPARATOR } from "@/lib/contracts/results";
import { found } from "../patch";
import { compareAssertions } from "./compare-assertions";
import type { TestCase } from "./test-cases";

const nameOf = (test: TestCase): string => test.titlePath.join(NAME_SEPARATOR);

function compareTest(before: TestCase, after: TestCase): Finding[] {
  const findings = compareAssertions(before.reached, after.reached, after);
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

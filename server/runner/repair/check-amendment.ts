import type { SignatureResult } from "@/lib/contracts/runner";
import type { FailureGroup } from "./groups";
import type { Session } from "./session";
import { asProven, countProven, withProof } from "./signature-proof";

export interface Amendment {
  /** The failing commit. */
  base: string;
  head: string;
  groups: FailureGroup[];
  /** The fixes that are on the branch. */
  fixed: SignatureResult[];
  /** What has been proven on `head` already. */
  results: SignatureResult[];
}

const fixedTests = (result: SignatureResult | undefined): string[] =>
  result?.tests.filter(({ outcome }) => outcome === "fixed").map(({ failureId }) => failureId) ?? [];

/**
 * An amendment is proven against the failing commit, where the tests of earlier fixes fail and so are no neighbours.
 * This proves those again, and says which fix the amendment undoes, if any.
 */
export async function findUndoneFix(session: Session, amendment: Amendment): Promise<string | null> {
  const { base, head, groups, fixed, results } = amendment;
  for (const before of fixed) {
    const group = groups.find(({ signature }) => signature === before.signature);
    if (!group) continue;
    const after =
      results.find(({ signature }) => signature === before.signature) ??
      (await withProof(session, group, base, async (proof) => {
        const result = await proof.prove(head, undefined);
        return countProven(result) > 0 ? asProven(before, head, result) : undefined;
      }));
    const lost = group.targets.find(({ id }) => fixedTests(before).includes(id) && !fixedTests(after).includes(id));
    if (lost) return session.site.clean.text(`The change is not kept: with it, ${lost.name} is no longer proven.`);
  }
  return null;
}

// The guard's parsers take a third of a second to load, which a proof can spend while its first test runs.
import { changedPaths } from "../git/tree";
import type { GuardReport } from "./guard-patch";
import type { Patch } from "./patch";

/** Only saves time later, so a failure is left for the first use to report. */
export const warmGuard = (): void => void import("./guard-patch").catch(() => undefined);

export async function guardPatch(patch: Patch): Promise<GuardReport> {
  return (await import("./guard-patch")).guardPatch(patch);
}

export async function testSideOf(
  commit: Pick<Patch, "base" | "framework" | "workingDirectory">,
): Promise<(path: string) => boolean> {
  return (await import("./test-side")).testSideOf(commit);
}

/** A file's side is the base's to say, so that a patch cannot make a product file pass for a test's. */
export async function changesProduct(
  patch: Pick<Patch, "base" | "head" | "framework" | "workingDirectory">,
): Promise<boolean> {
  const { base, head } = patch;
  const [wasTestSide, isTestSide] = [await testSideOf(patch), await testSideOf({ ...patch, base: head })];
  return changedPaths(base, head).some((path) => !(base.entries.has(path) ? wasTestSide : isTestSide)(path));
}

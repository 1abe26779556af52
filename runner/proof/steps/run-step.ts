// What counts as one test and is none: a CI step, run as the project's check of the same name, and a file's loading.
import type { ProjectCheck } from "@/lib/contracts/proof";
import { LOAD_TITLE, STEP_FILE, stepError } from "@/lib/steps";
import { signatureOf, stripColours } from "@/readers";
import { type Checkout, Inconclusive, type Lab, quoteOutput, runInCheckout } from "../lab";
import { checkFolder, NOT_STARTED } from "./checks";
import { fromFolder, type Result, runTests, summarize } from "./run-tests";

export function checkFor({ options }: Lab, name: string | undefined): ProjectCheck {
  const check = options.checks?.find((each) => each.name === name);
  if (check) return check;
  throw new Inconclusive(
    `The project has no check named "${name}". Add one with this step's command, in its settings.`,
  );
}

/** Only the first error is reported, and all must be mended, so any failure is the one that was reported. */
function resultOf(
  { path, title, duration }: { path: string; title: string; duration: number },
  error: { message: string; stack: string } | null,
): Result {
  const whole = { path, file: path, titlePath: [title], variant: "", duration, attachments: [] };
  if (!error) return { ...whole, outcome: "passed", summary: "", hasSignature: () => false };
  const { message, stack } = error;
  const signature = signatureOf({ message, stack, snippet: null, step: null }).hash;
  const said = { error: message, stack, output: stack, summary: summarize(message) };
  return { ...whole, ...said, outcome: "failed", signature, hasSignature: () => true };
}

export async function runStep(lab: Lab, checkout: Checkout, name: string | undefined): Promise<Result> {
  const check = checkFor(lab, name);
  const folder = checkFolder(lab, checkout);
  const { exitCode, output, durationMs } = await runInCheckout(lab, { ...checkout, folder }, "testsMs", check.command);
  if (NOT_STARTED.includes(exitCode ?? 0))
    throw new Inconclusive(`The check "${check.name}" could not be started.${quoteOutput(output)}`);
  const step = { path: STEP_FILE, title: check.name, duration: durationMs };
  return resultOf(step, exitCode === 0 ? null : stepError(output, folder));
}

/** It passes once the file loads, and has tests, and none of them fails. */
export async function runLoad(lab: Lab, checkout: Checkout, path: string): Promise<Result> {
  const began = performance.now();
  const { errors, results, discard } = await runTests(lab, checkout, { kind: "files", files: [fromFolder(lab, path)] });
  await discard();
  const failed = results.find(({ outcome }) => outcome === "failed");
  const trouble =
    errors[0] ??
    (failed && `${failed.titlePath.join(" ")} fails. ${failed.error}`) ??
    (results.some(({ outcome }) => outcome === "passed") ? null : "No test of the file ran.");
  const load = { path, title: LOAD_TITLE, duration: performance.now() - began };
  const result = resultOf(load, trouble === null ? null : stepError(stripColours(trouble), checkout.root));
  // That it loads and then fails is not what CI reported.
  return errors.length > 0 ? result : { ...result, hasSignature: () => false };
}

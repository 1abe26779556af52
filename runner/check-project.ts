import type { CheckStep } from "@/lib/contracts/runner";
import { messageOf } from "@/lib/errors";
import { FRAMEWORK_LABELS } from "@/lib/frameworks";
import { checkModelKey } from "./claude/check-model-key";
import { chooseSuite } from "./detect";
import { branchInTheWay, fetchBranch, fixBranchName, pushCommit } from "./git/remote";
import { readTree } from "./git/tree";
import { Problem } from "./problem";
import { checkSetup } from "./proof";
import { projectOptions, removeFolder, type Site } from "./workspace";

const skipped = (step: CheckStep["step"], message: string): CheckStep => ({ step, status: "skipped", message });

const passed = (step: CheckStep["step"], lines: string[]): CheckStep => ({
  step,
  status: "ok",
  message: lines.join("\n") || "There is no set-up command.",
});

async function clone(site: Site): Promise<string> {
  const { repository, settings, signal } = site;
  await repository.create();
  const tip = await fetchBranch(repository, settings.defaultBranch, signal);
  if (!tip) {
    throw new Problem(`${repository.url} has no branch ${settings.defaultBranch}. Correct the default branch.`);
  }
  return tip;
}

/** Each of the project's suites or, with none, the first that is detected. The first that fails speaks for all. */
async function checkCommands(site: Site, tip: string): Promise<CheckStep[]> {
  const { suites } = site.settings;
  const tree = await readTree(site.repository.path, tip);
  const said = { setup: [] as string[], framework: [] as string[] };
  for (const given of suites.length > 0 ? suites.map((suite) => [suite]) : [[]]) {
    site.suite = chooseSuite(tree, given, { workflow: "" });
    const { name, framework, dir, setupCommand } = site.suite;
    const options = {
      ...projectOptions(site, "proof"),
      repository: site.repository.path,
      base: tip,
      scratch: site.paths.proof,
    };
    const which = given[0]?.framework
      ? suites.length > 1
        ? `${name}: `
        : ""
      : `Detected ${FRAMEWORK_LABELS[framework]}${dir && ` in ${dir}`}. `;
    for (const { name: step, ok, message } of (await checkSetup(options)).steps) {
      if (ok) said[step].push(...(step === "framework" || setupCommand ? [which + message] : []));
      else if (step === "setup")
        return [
          { step, status: "failed", message: which + message },
          skipped("framework", "The set-up must work first."),
        ];
      else return [passed("setup", said.setup), { step, status: "failed", message: which + message }];
    }
  }
  return [passed("setup", said.setup), passed("framework", said.framework)];
}

async function checkPush({ repository, settings }: Site, commit: string): Promise<CheckStep> {
  if (settings.mode === "diagnose") return skipped("push", "The project only diagnoses, so nothing is pushed.");
  try {
    const branch = fixBranchName("check", crypto.randomUUID(), settings.fixBranchPrefix);
    const blocking = await branchInTheWay(repository, branch);
    if (blocking)
      throw new Problem(
        `The repository has a branch ${blocking}, so it can have no ${branch}. Change fixBranchPrefix.`,
      );
    await pushCommit(repository, { commit, branch, dryRun: true });
    return { step: "push", status: "ok", message: "The repository accepts a dry run of a push." };
  } catch (error) {
    return { step: "push", status: "failed", message: messageOf(error) };
  }
}

async function checkRepository(site: Site): Promise<CheckStep[]> {
  let tip: string;
  try {
    tip = await clone(site);
  } catch (error) {
    site.signal.throwIfAborted();
    const rest = (["setup", "framework", "push"] as const).map((step) => skipped(step, "The clone must work first."));
    return [{ step: "clone", status: "failed", message: messageOf(error) }, ...rest];
  }
  const commands = await checkCommands(site, tip).catch((error: unknown): CheckStep[] => {
    if (!(error instanceof Problem)) throw error;
    return [
      { step: "setup", status: "failed", message: error.message },
      skipped("framework", "The set-up must work first."),
    ];
  });
  const message = `Cloned ${site.settings.defaultBranch} at ${tip.slice(0, 7)}.`;
  return [{ step: "clone", status: "ok", message }, ...commands, await checkPush(site, tip)];
}

function checkSandbox({ sandbox }: Site): CheckStep {
  if (sandbox.sandboxed) return { step: "sandbox", status: "ok", message: "Project code runs in a sandbox." };
  const message = `Project code can read all that the runner's user can. ${sandbox.reason}`;
  return { step: "sandbox", status: "warning", message };
}

/** Tries a project's settings as a repair would use them. It pushes nothing and costs nothing. */
export async function checkProject(site: Site): Promise<CheckStep[]> {
  try {
    const key: CheckStep = { step: "key", ...(await checkModelKey(site.config.model)) };
    const steps = [...(await checkRepository(site)), key, checkSandbox(site)];
    return steps.map((step) => ({ ...step, message: site.clean.text(step.message, 4000) }));
  } finally {
    await removeFolder(site.folder);
  }
}

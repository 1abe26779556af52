// Usage: npm run bench:repos -- CLONES [NAME...]. CLONES holds a clone of each repository, bare or not, as OWNER/NAME.
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { execa } from "execa";
import { isOpen } from "@/lib/contracts/attempt";
import { formatDuration } from "@/lib/format";
import { childEnv, packageFile } from "@/system";
import { ensureBrowser } from "../../../scripts/ensure-browser.mjs";
import { createStorage } from "../../support/database";
import { eventually, startProcess } from "../../support/regreen-process";
import { answer, edit, read, startScriptedModel } from "../../support/scripted-model";
import { commitToShop, runIn } from "../../support/shop";
import { reportTargets } from "../measure";
import cases from "./repositories.json" with { type: "json" };

const [clones, ...names] = process.argv.slice(2);
if (!clones) throw new Error("Give the folder that holds the clones.");
const chosen = cases.filter(({ name }) => names.length === 0 || names.some((each) => name.includes(each)));

await ensureBrowser();
const [model, storage, root] = [
  await startScriptedModel(),
  await createStorage(null),
  mkdtempSync(join(tmpdir(), "regreen-repos-")),
];
const server = await startProcess({
  ...storage.env,
  ...model.env,
  REGREEN_RUNNERS: "1",
  REGREEN_WORK_DIR: join(root, "work"),
});
console.log("SCRIPTED run: the model undoes each seeded fault. This says nothing about Claude.");

/** `ci` plays the project's own CI, and writes its report to $REPORT. Regreen is told only where the repository is. */
async function repair({ name, commit: green, fault, ci }: (typeof cases)[number]) {
  const project = name.replace("/", "-");
  const [dir, repository, REPORT] = ["", ".git", ".report"].map((end) => join(root, project + end));
  await runIn(root)`git init --quiet --bare --initial-branch=main ${repository}`;
  await runIn(repository)`git fetch --quiet --update-shallow ${resolve(clones, name)} ${green}:refs/heads/main`;
  await runIn(root)`git clone --quiet ${repository} ${dir}`;
  const commit = await commitToShop({ dir }, "Tidy up", [fault]);
  const NODE_OPTIONS = `--require ${JSON.stringify(packageFile("dist", "hooks", "playwright.cjs"))}`;
  const env = childEnv({
    REPORT,
    CI: "true",
    REGREEN_BROWSER: process.env.REGREEN_BROWSER,
    ...(ci.includes("playwright") && { NODE_OPTIONS }),
  });
  const { all } = await execa("sh", ["-c", ci], { cwd: dir, env, extendEnv: false, reject: false, all: true });

  model.use([read(fault.file), edit(fault.file, fault.new, fault.old), answer({ cause: "code" })]);
  await server.api.config.update.mutate({ project, settings: { repository } });
  const began = Date.now();
  const report = await Promise.resolve()
    .then(() => readFileSync(REPORT))
    .catch(() => Promise.reject(new Error(`Its CI wrote no report.\n${all.slice(-1500)}`)));
  const { body } = await server.upload(report, { project, commit });
  if (body.decision?.action !== "notify")
    throw new Error(`It was not sent for repair: ${JSON.stringify(body).slice(0, 1500)}`);
  const ended = async () =>
    (await server.api.remediation.list.query({ project })).items.find(({ status }) => !isOpen(status));
  const { id } = await eventually("the attempt's end", ended, 1800);
  const { status, error, fixes, sessionId } = await server.api.remediation.getById.query({ id });
  rmSync(dir, { recursive: true, force: true });
  const turns = await server.api.sessions.turns.query({ sessionId });
  const said = turns.filter(({ actor }) => actor !== "agent").map(({ text }) => text.slice(-600));
  const why = [error ?? [], fixes.map(({ reason }) => reason), "The session:", said].flat().join("\n");
  return { status, note: `${formatDuration(Date.now() - began)}${status === "fixed" ? "" : `\n${why}`}` };
}

let fixed = 0;
try {
  for (const each of chosen) {
    const { status, note } = await repair(each).catch(({ message }) => ({ status: "not tried", note: message }));
    console.log(`${each.name.padEnd(38)}${each.kind.padEnd(36)}${status.padEnd(12)}${note}`);
    fixed += Number(status === "fixed");
  }
} finally {
  await server.end();
  await Promise.all([model.close(), storage.remove()]);
  rmSync(root, { recursive: true, force: true });
}
reportTargets([
  [
    `Proven with only the repository set: ${fixed} of ${chosen.length}; target all but one`,
    fixed >= Math.max(1, chosen.length - 1),
  ],
]);

import assert from "node:assert/strict";
import { dirname } from "node:path";
import { createStorage } from "../support/database";
import { startGitHub } from "../support/github-stand-in";
import type { startPostgres } from "../support/postgres.mjs";
import { eventually, regreen, startProcess } from "../support/regreen-process";
import { answer, gate, read, startScriptedModel } from "../support/scripted-model";
import { endedAttempts, uploadRedTill } from "../support/till-repair";
import { BUGS, fixes, git, undo } from "../system/runner/till";

/** A real runner is killed once the scripted model has edited its clone, PostgreSQL crashes, and the runner starts again. */
export async function killRunner(postgres?: Awaited<ReturnType<typeof startPostgres>>) {
  const held = gate();
  const model = await startScriptedModel([
    read(BUGS.total.file),
    undo(BUGS.total),
    held.hold(answer({ cause: "code" })),
  ]);
  const github = await startGitHub();
  const storage = await createStorage(postgres?.url ?? null);
  const server = await startProcess({ ...storage.env, ...github.env });
  const { token } = await server.api.access.createToken.mutate({ name: "runner", scope: "runner" });
  const { REGREEN_WORK_DIR } = storage.env;
  const startRunner = () =>
    regreen(["runner"], { REGREEN_URL: server.url, REGREEN_RUNNER_TOKEN: token, REGREEN_WORK_DIR, ...model.env });
  let runner = startRunner();
  try {
    const till = await uploadRedTill(server, dirname(REGREEN_WORK_DIR), "default", {
      githubRepository: "example/till",
    });
    await held.reached;
    runner.kill("SIGKILL");
    postgres?.crashAndRestart();
    model.use(fixes(BUGS.total));
    held.open();
    runner = startRunner();

    await eventually("a pull request", () => github.pulls.length > 0);
    const attempts = await endedAttempts(server);
    assert.deepEqual(
      attempts.map(({ status }) => status),
      ["fixed"],
    );
    const branches = await git(till.remote, "branch", "--list", "fix/*", "--format=%(refname:short)");
    assert.deepEqual(
      github.pulls.map((pull) => pull.head.ref),
      branches.split("\n"),
    );
    assert.equal(github.pulls.length, 1);
  } finally {
    runner.kill();
    await runner;
    await server.end();
    await Promise.all([model.close(), github.close(), storage.remove()]);
  }
}

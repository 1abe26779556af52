import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { CloneChanges } from "@/runner/git/clone-changes";
import { fetchFailingCommit } from "@/runner/git/remote";
import { Repository } from "@/runner/git/repository";
import { createTill, git } from "./till";

test("every kind of change is committed and reverted, without the set-up's changes or the tools' litter", async () => {
  const root = await mkdtemp(join(tmpdir(), "regreen-changes-"));
  onTestFinished(() => rm(root, { recursive: true }));
  const { remote, commit: parent } = await createTill(root, []);
  const [clone, { signal }] = [join(root, "clone"), new AbortController()];
  const sh = (script: string) => execa("sh", ["-ec", script], { cwd: clone });
  const repository = new Repository(join(root, "own.git"), remote, async () => []);
  await repository.create();
  const source = { branch: "main", commit: parent.slice(0, 8), manual: false };
  await repository.cloneTo(clone, await fetchFailingCommit(repository, source, signal), signal);
  const changes = new CloneChanges(repository, clone);

  await sh("echo built > built.txt; echo >> package.json");
  const from = await changes.snapshot(parent);
  await sh(`
    rm -r tests; echo now a file > tests; rm src/till.mjs; chmod +x run-tests.mjs
    printf 'a\\0b' > 'src/größe "1".bin'; printf 'one\\r\\n' > ./-dos.txt; ln -s /etc link
    mkdir node_modules test-results; touch node_modules/a test-results/b .bashrc; git init --quiet nested
  `);
  const head = await changes.commit({ parent, from, to: await changes.snapshot(from), message: "Change things" });

  const listed = await git(repository.path, "diff", "--name-status", "--no-renames", "-z", parent, head);
  expect(
    listed
      .replace(/(\w)\0([^\0]+)\0/g, "$1 $2\n")
      .trim()
      .split("\n"),
  ).toEqual([
    "A -dos.txt",
    "A link",
    "M run-tests.mjs",
    'A src/größe "1".bin',
    "D src/till.mjs",
    "A tests",
    "D tests/till.test.mjs",
  ]);
  expect(await git(repository.path, "cat-file", "-s", `${head}:-dos.txt`)).toBe("5");

  await changes.revert(from);
  expect(await changes.snapshot(from)).toBe(from);
  expect(await readFile(join(clone, "built.txt"), "utf8")).toBe("built\n");
});

import { readdirSync, readFileSync } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { globSync } from "tinyglobby";
import { expect } from "vitest";
import { WITH_SERVICES } from "@/runner/proof";
import { childEnv, packageFile } from "@/system";
import { freePort } from "../../support/postgres.mjs";
import { playwrightReport } from "../../support/reports";
import { answer, bash, edit, read, type Script } from "../../support/scripted-model";
import { createHistory } from "./proof/repository";
import { test } from "./scene";
import { git } from "./till";

type Scene = Parameters<Parameters<typeof test>[2] & object>[0]["scene"];
const project = "default";
const tool = (name: string) => packageFile("node_modules", ".bin", name);

/** A repository whose last commit has the changes, with a branch that Regreen may push beside. */
async function broken(files: Record<string, string>, changes: Record<string, string>) {
  const { dir, commit } = await createHistory(files);
  await commit("change", changes);
  await git(dir, "branch", "--move", "--force", "main");
  return { dir, commit: await git(dir, "rev-parse", "HEAD") };
}

async function repair({ server, startRunner }: Scene, within: string[] = [], env = {}) {
  await server.settle();
  const { failed, stderr } = await startRunner(env, ["--once"], within);
  expect(failed, String(stderr)).toBe(false);
  const turns = await server.db.turn.findMany({ orderBy: { id: "asc" } });
  return { ...(await server.db.attempt.findFirstOrThrow()), transcript: turns.map(({ text }) => text).join("\n") };
}

/** Runs a step as CI would, with the client that the server offers. */
async function redStep(
  scene: Scene,
  files: Record<string, string>,
  changes: Record<string, string>,
  check: { command: string; fix?: string },
  script: Script,
) {
  const { dir } = await broken(files, changes);
  scene.model.use(script);
  await scene.configure({ repository: dir, setupCommand: "", checks: [{ name: "check", ...check }] });
  const { token } = await scene.server.as("upload", project);
  const env = childEnv({
    REGREEN_URL: scene.server.url,
    REGREEN_TOKEN: token,
    npm_config_cache: join(scene.root, "npm"),
  });
  const client = ["--yes", "--package", `${scene.server.url}/api/v1/regreen-client.tgz`, "regreen-client"];
  const step = await execa("npx", [...client, "run", "--name", "check", "--", check.command], {
    cwd: dir,
    env,
    extendEnv: false,
    reject: false,
  });
  expect(step.exitCode, step.stderr).toBeGreaterThan(0);
  return { dir, ...(await repair(scene)) };
}

test("a type error is repaired, and a cast to any is sent back", async ({ scene }) => {
  const files = {
    "tsconfig.json": '{ "compilerOptions": { "noEmit": true, "types": [], "lib": ["es5"] } }',
    "a.ts": "export const size: number = 1;\n",
  };
  const script = [
    read("a.ts"),
    edit("a.ts", '"2"', '"2" as any'),
    answer({ cause: "code" }),
    edit("a.ts", '"2" as any', "2"),
    answer({ cause: "code" }),
  ];
  const attempt = await redStep(
    scene,
    files,
    { "a.ts": 'export const size: number = "2";\n' },
    { command: tool("tsc") },
    script,
  );

  expect(attempt.status, attempt.transcript).toBe("fixed");
  expect(scene.model.received()).toContain("A value is taken out of type checking.");
  expect(await git(attempt.dir, "show", `${attempt.fixBranch}:a.ts`)).toBe("export const size: number = 2;");
});

test("a check's own fix is proven with no model and no cost", async ({ scene }) => {
  const check = { command: `${tool("prettier")} --check .`, fix: `${tool("prettier")} --write .` };
  const attempt = await redStep(scene, { "a.js": "f(1);\n" }, { "a.js": "f( 2 )\n" }, check, []);

  expect(attempt, attempt.transcript).toMatchObject({ status: "fixed", costUsd: 0, model: null });
  expect(await git(attempt.dir, "show", `${attempt.fixBranch}:a.js`)).toBe("f(2);");
});

test("a pytest class in a subfolder is repaired with only the repository set", async ({ scene }) => {
  const files = {
    "api/pytest.ini": "[pytest]\n",
    "api/till.py": "def total(a, b):\n    return a + b\n",
    "api/test_till.py":
      "from till import total\n\nclass TestTotal:\n    def test_adds(self):\n        assert total(1, 2) == 3\n",
  };
  const { dir, commit } = await broken(files, { "api/till.py": "def total(a, b):\n    return a - b\n" });
  const report = join(scene.root, "report.xml");
  await execa("pytest-3", [`--junitxml=${report}`], { cwd: join(dir, "api"), reject: false });
  scene.model.use([read("api/till.py"), edit("api/till.py", "a - b", "a + b"), answer({ cause: "code" })]);
  await scene.configure({ repository: dir });
  await scene.server.upload(await readFile(report), { project, commit });

  const attempt = await repair(scene);
  expect(attempt.status, attempt.transcript).toBe("fixed");
});

test("a polluting file far from the test is found, since CI ran it just before", async ({ scene }) => {
  const dozen = Array.from({ length: 12 }, (_, index) => index);
  const sets = (coin: string) => `import os\n\ndef test_sets():\n    os.environ['COIN'] = '${coin}'\n`;
  const classes = dozen.map((index) => `class Test${index}:\n    def test_it(self):\n        pass\n`).join("");
  const { dir, commit } = await broken(
    {
      ...Object.fromEntries(dozen.map((index) => [`cart/test_${index}.py`, sets("USD")])),
      ...{ "pytest.ini": "[pytest]\n", "money/test_dollar.py": sets("USD"), "money/test_euro.py": sets("EUR") },
    },
    {
      "cart/test_total.py": `import os\n${classes}def test_dollars():\n    assert os.getenv('COIN', 'USD') == 'USD'\n`,
    },
  );
  const report = join(scene.root, "report.xml");
  await execa("pytest-3", [`--junitxml=${report}`, "money", "cart/test_total.py"], { cwd: dir, reject: false });
  scene.model.use([answer()]);
  await scene.configure({ repository: dir, mode: "diagnose" });
  await scene.server.upload(await readFile(report), { project, commit });

  await repair(scene);
  expect(scene.model.received()).toContain("fails when it runs after money/test_euro.py");
});

const UNLOADABLE = {
  vitest: {
    files: {
      "package.json": '{ "type": "module" }',
      "rates.js": "export const rate = 2;\n",
      "till.js": 'import { rate } from "./rates.js";\nexport const total = (a) => a * rate;\n',
      "till.test.js":
        'import { expect, test } from "vitest";\nimport { total } from "./till.js";\ntest("doubles", () => expect(total(2)).toBe(4));\n',
    },
    fault: ["till.js", "./rates.js", "./rate.js"],
    setUp: `ln -sfn ${packageFile("node_modules")} node_modules`,
    run: `${tool("vitest")} run --reporter=junit --outputFile="$REPORT"`,
  },
  pytest: {
    files: {
      "pytest.ini": "[pytest]\n",
      "rates.py": "RATE = 2\n",
      "till.py": "from rates import RATE\n\ndef total(a):\n    return a * RATE\n",
      "test_till.py": "from till import total\n\ndef test_doubles():\n    assert total(2) == 4\n",
    },
    fault: ["till.py", "from rates", "from rate"],
    setUp: "true",
    run: 'pytest-3 -p no:cacheprovider --junitxml="$REPORT"',
  },
  go: {
    files: {
      "go.mod": "module example.com/till\n\ngo 1.19\n",
      "till.go": 'package till\n\nimport "strings"\n\nfunc Label(s string) string { return strings.ToUpper(s) }\n',
      "till_test.go":
        'package till\n\nimport "testing"\n\nfunc TestLabel(t *testing.T) {\n\tif Label("a") != "A" {\n\t\tt.Fatal("no")\n\t}\n}\n',
    },
    fault: ["till.go", '"strings"', '"strconv"'],
    setUp: "true",
    run: 'go test -json ./... > "$REPORT" 2>&1',
  },
};

test.for(Object.keys(UNLOADABLE))(
  "a broken import is repaired with %s, adds no test, and is confirmed by CI",
  async (name, { scene }) => {
    const {
      files,
      fault: [file, good, bad],
      setUp,
      run,
    } = UNLOADABLE[name];
    const { dir, commit } = await broken(files, { [file]: files[file].replace(good, bad) });
    const REPORT = join(scene.root, "report");
    async function runInCi(params: object) {
      const env = childEnv({ REPORT, PYTHONDONTWRITEBYTECODE: "1" });
      await execa("sh", ["-c", `${setUp}; ${run}`], { cwd: dir, env, extendEnv: false, reject: false });
      scene.server.clock.advance(60);
      return (await scene.server.upload(await readFile(REPORT), { project, ...params })).body;
    }
    scene.model.use([read(file), edit(file, bad, good), answer({ cause: "code" })]);
    await scene.configure({ repository: dir, suites: [{ name, setupCommand: setUp }] });
    expect(await runInCi({ commit })).toMatchObject({ result: "failed", summary: { total: 0 }, failures: [] });

    const { id, status, transcript, fixBranch, fixCommit } = await repair(scene);

    expect(status, transcript).toBe("fixed");
    const others = playwrightReport([{ title: "lies in another file" }]);
    await scene.server.upload(others, { project, branch: fixBranch, commit: fixCommit });
    await scene.server.settle();
    expect((await scene.server.api.remediation.getById.query({ id })).rerunPassed).toBe(false);
    await git(dir, "checkout", "--quiet", fixBranch!);
    await runInCi({ commit: fixCommit, branch: fixBranch });
    await scene.server.settle();
    expect((await scene.server.api.remediation.getById.query({ id })).rerunPassed).toBe(true);
  },
);

test("submodules and LFS files are fetched, and packages are installed once", async ({ scene }) => {
  const library = await createHistory({ "rate.txt": "2" });
  const test = `import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { total } from "./till.mjs";
import "tiny";
const read = (path) => Number(readFileSync(path, "utf8"));
test("multiplies", () => assert.equal(total(read("price.bin"), read("library/rate.txt")), 42));\n`;
  const till = (sign: string) => ({ "till.mjs": `export const total = (a, b) => a ${sign} b;\n` });
  const { dir, commit: add } = await createHistory({ ...till("*"), "till.test.mjs": test, "package.json": "{}" });
  await git(dir, "lfs", "install", "--local");
  await git(dir, "lfs", "track", "*.bin");
  await git(dir, "-c", "protocol.file.allow=always", "submodule", "add", library.dir, "library");
  await add("change", { ...till("+"), "price.bin": "21" });
  await git(dir, "branch", "--move", "--force", "main");
  // Stands in for npm, and says each time that it was run.
  const npm = 'mkdir -p node_modules/tiny && touch node_modules/tiny/index.js && echo run >> "$HOME/installs"';
  await writeFile(join(scene.root, "npm"), `#!/bin/sh\n${npm}\n`, { mode: 0o755 });
  const [report, PATH] = [join(scene.root, "report.xml"), `${scene.root}:${process.env.PATH}`];
  const testCommand = "node --test-reporter=junit --test-reporter-destination={report} {file}";
  const inCi = `npm ci; ${testCommand.replace("{report}", report).replace("{file}", "till.test.mjs")}`;
  await execa("sh", ["-c", inCi], { cwd: dir, env: { PATH, HOME: scene.root }, extendEnv: false, reject: false });
  scene.model.use([read("till.mjs"), edit("till.mjs", "a + b", "a * b"), answer({ cause: "code" })]);
  await scene.configure({
    repository: dir,
    suites: [{ name: "all", framework: "command", setupCommand: "npm ci", testCommand }],
  });
  await scene.server.upload(await readFile(report), { project, commit: await git(dir, "rev-parse", "HEAD") });

  const attempt = await repair(scene, [], { PATH });

  expect(attempt.status, attempt.transcript).toBe("fixed");
  expect(await git(dir, "diff", "--name-only", "main", attempt.fixBranch!)).toBe("till.mjs");
  const counts = globSync(`${scene.root}/work/sessions/*/*home/installs`, { absolute: true }).map((path) =>
    readFileSync(path, "utf8"),
  );
  expect(counts).toEqual(["run\n"]);
});

test("a submodule that only a branch names is not fetched", async ({ scene }) => {
  const { dir } = await broken({ "a.txt": "" }, { "a.txt": "a" });
  const other = await createHistory({ "secret.txt": "" });
  await git(dir, "switch", "--create", "prying");
  await git(dir, "-c", "protocol.file.allow=always", "submodule", "add", other.dir, "other");
  await git(dir, "commit", "--message", "Pry");
  await scene.configure({ repository: dir, suites: [{ name: "all", framework: "playwright", setupCommand: "true" }] });
  const params = { project, branch: "prying", commit: await git(dir, "rev-parse", "HEAD") };
  await scene.server.upload(playwrightReport([{ title: "pries", error: "Error: no" }]), params);

  expect((await repair(scene)).error).toContain("an address that the default branch does not name");
});

test("tests that need PostgreSQL are repaired in the sandbox, where Claude's own run passes too", async ({ scene }) => {
  const [bin, port] = [`/usr/lib/postgresql/${readdirSync("/usr/lib/postgresql").at(-1)}/bin`, await freePort()];
  const postgres = `${bin}/initdb -N -U shop -D "$SERVICE_DIR/data" && exec ${bin}/postgres -F -D "$SERVICE_DIR/data" -k "" -p ${port}`;
  // PostgreSQL refuses to run as root.
  const asUser = process.getuid?.() === 0 ? ["unshare", "--map-user=65534", "--map-group=65534"] : [];
  const files = {
    "total.sql": "SELECT sum(price) FROM (VALUES (2), (3)) AS item(price)",
    "total.test.mjs": `import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { test } from "node:test";
test("adds", () => assert.equal(String(execSync("until psql -tAc '' postgres; do sleep 0.1; done; psql -tA -f total.sql postgres")).trim(), "5"));\n`,
  };
  const { dir, commit } = await broken(files, { "total.sql": files["total.sql"].replace("sum", "max") });
  const own = 'with-services node total.test.mjs | grep "^# pass"; echo "outside: $(pg_isready -q; echo $?)"';
  scene.model.use([read("total.sql"), edit("total.sql", "max", "sum"), bash(own), answer({ cause: "code" })]);
  const suite = {
    ...{ name: "db", framework: "command" as const, services: [{ command: postgres, port }] },
    testCommand: "node --test-reporter=junit --test-reporter-destination={report} {file}",
    env: { PGHOST: "127.0.0.1", PGPORT: String(port), PGUSER: "shop" },
  };
  await scene.configure({ repository: dir, suites: [suite] });
  const report = join(scene.root, "report.xml");
  const [program, ...args] = [
    ...asUser,
    ...WITH_SERVICES,
    "sh",
    "-c",
    suite.testCommand.replace("{report}", report).replace("{file}", "total.test.mjs"),
  ];
  await execa(program, args, {
    cwd: dir,
    env: { ...suite.env, REGREEN_SERVICES: JSON.stringify(suite.services) },
    reject: false,
  });
  await scene.server.upload(await readFile(report), { project, commit });

  const attempt = await repair(scene, asUser);
  expect(attempt.status, attempt.transcript).toBe("fixed");
  expect(attempt.transcript).toMatch(/# pass 1\s+outside: 2/);
});

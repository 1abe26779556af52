import { randomUUID } from "node:crypto";
import { mkdir, mkdtemp, readFile, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa, type ResultPromise } from "execa";
import type { NotificationPayload } from "@/lib/contracts/notification";
import type { ProjectSettings } from "@/lib/contracts/project-settings";
import { signatureResult } from "@/lib/contracts/runner";
import { readReport, signatureOf, summarize, testName } from "@/readers";
import { childEnv, packageFile } from "@/system";
import { test as base } from "../../support/fixtures";
import { type Checkers, type Script, startScriptedModel } from "../../support/scripted-model";
import type { TestServer } from "../../support/server";
import type { Edit } from "../../support/shop";
import { createTill, git, TESTS } from "./till";

export const FORGE_TOKEN = "forge-credential-for-tests";
const project = "default";

async function notificationOf(reportPath: string, fields: Partial<NotificationPayload>): Promise<NotificationPayload> {
  const { results } = await readReport(await readFile(reportPath));
  const now = new Date().toISOString();
  const history = { previousFailures: 0, firstSeen: now, lastSeen: now, failureRate: 100 };
  const failedTests = results.flatMap(({ error, ...result }) => {
    if (!error) return [];
    const title = result.titlePath.at(-1)!;
    const marks = { isFlaky: false, isCritical: false, classification: "NEW" as const };
    const failure = { id: title, name: testName(result), title, error: error.message };
    return [{ ...result, ...history, ...marks, ...failure, signature: signatureOf(error).hash }];
  });
  const summary = { ...summarize(results), byClassification: {}, byFile: {}, omitted: 0 };
  const run = { project, workflow: "default", branch: "main", reportId: "elsewhere" };
  return { notificationId: randomUUID(), source: "playwright-server", ...run, failedTests, summary, ...fields };
}

/** A real server, a scripted model, and real `regreen runner` processes. */
export async function openScene(server: TestServer) {
  const root = await realpath(await mkdtemp(join(tmpdir(), "regreen-runner-")));
  const dataDir = join(root, "data");
  await mkdir(dataDir);
  const model = await startScriptedModel();
  const { token } = await server.as("runner");
  const runners: ResultPromise[] = [];

  const configure = (settings: Partial<ProjectSettings>) => server.api.config.update.mutate({ project, settings });

  /** Starts a session for a report's failures. Each failure's id is its test's title. */
  async function notify(reportPath: string, fields: Partial<NotificationPayload> = {}) {
    const answer = await server.api.testFailures.notify.mutate(await notificationOf(reportPath, fields));
    if (!answer.accepted) throw new Error(answer.reason);
    return follow(answer.sessionId);
  }

  function follow(sessionId: string) {
    async function read() {
      const inOrder = { orderBy: { position: "asc" } } as const;
      const include = { tests: inOrder, fixes: inOrder };
      const attempt = await server.db.attempt.findFirstOrThrow({ where: { sessionId }, include });
      const turns = await server.db.turn.findMany({ where: { sessionId }, orderBy: { id: "asc" } });
      const steps = { orderBy: { id: "asc" } } as const;
      const commands = await server.db.command.findMany({ where: { sessionId }, include: { steps } });
      return {
        ...attempt,
        session: await server.db.session.findUniqueOrThrow({ where: { id: sessionId } }),
        outcomes: Object.fromEntries(attempt.tests.map(({ failureId, outcome }) => [failureId, outcome])),
        fixes: attempt.fixes.map(({ result }) => signatureResult.parse(result)),
        transcript: turns.map(({ text }) => text).join("\n"),
        commands: Object.fromEntries(commands.map(({ text, steps }) => [text, steps.map(({ status }) => status)])),
      };
    }
    return { read, send: (text: string) => server.api.sessions.send.mutate({ sessionId, text }) };
  }

  async function uploadBoth(till: Awaited<ReturnType<typeof createTill>>) {
    const greenReport = join(root, "green.json");
    await git(till.dir, "checkout", "--quiet", till.passing);
    await execa(process.execPath, ["run-tests.mjs", TESTS, "", greenReport], { cwd: till.dir });
    await git(till.dir, "checkout", "--quiet", "main");
    await server.upload(await readFile(greenReport), { project, commit: till.passing });
    server.clock.advance(60);
    await server.upload(await readFile(till.reportPath), { project, commit: till.commit });
    await server.settle();
    return follow((await server.db.attempt.findFirstOrThrow()).sessionId);
  }

  function startRunner(env: Record<string, string | undefined> = {}, args = ["--once"], within: string[] = []) {
    const own = { REGREEN_URL: server.url, REGREEN_RUNNER_TOKEN: token, GITHUB_TOKEN: FORGE_TOKEN };
    const folders = { REGREEN_WORK_DIR: join(root, "work"), REGREEN_DATA_DIR: dataDir };
    const [program, ...rest] = [...within, process.execPath, packageFile("dist", "cli.mjs"), "runner", ...args];
    const runner = execa(program, rest, {
      env: childEnv({ ...own, ...folders, ...model.env, ...env }),
      extendEnv: false,
      reject: false,
      ipc: true,
    });
    runners.push(runner);
    return runner;
  }

  return {
    ...{ root, dataDir, model, token, server, configure, notify, startRunner },
    /** Tries these settings on a runner, and lists how each step ended. */
    async check(settings: Partial<ProjectSettings>, env: Record<string, string> = {}) {
      await configure(settings);
      await server.api.setup.tryOnRunner.mutate({ project });
      await startRunner(env);
      const { check } = await server.api.setup.status.query({ project });
      return check?.steps.map(({ step, status }) => `${step} ${status}`).join(", ");
    },
    /** The till with these edits fails in CI, and its session waits for a runner. */
    async failing(
      edits: Edit[],
      script: Script,
      options: {
        settings?: Partial<ProjectSettings>;
        notification?: Partial<NotificationPayload>;
        checkers?: Checkers;
        /** CI has reported the commit before the edits as green. */
        wasGreen?: boolean;
      } = {},
    ) {
      const till = await createTill(root, edits);
      model.use(script, options.checkers);
      await configure({ ...till.settings, ...options.settings });
      const session = options.wasGreen
        ? await uploadBoth(till)
        : await notify(till.reportPath, { commit: till.commit, ...options.notification });
      return {
        ...session,
        till,
        fixBranches: () => git(till.remote, "branch", "--list", "fix/*", "--format=%(refname:short)"),
        /** Lets one runner work on it to the end. */
        async run(env?: Record<string, string | undefined>) {
          const { failed, stderr } = await startRunner(env);
          if (failed) throw new Error(String(stderr));
          return session.read();
        },
      };
    },
    async close() {
      for (const runner of runners) runner.kill();
      await Promise.all(runners);
      await model.close();
      await rm(root, { recursive: true, force: true });
    },
  };
}

export const test = base.extend<{ scene: Awaited<ReturnType<typeof openScene>> }>({
  async scene({ server }, use) {
    const scene = await openScene(server);
    await use(scene);
    await scene.close();
  },
});

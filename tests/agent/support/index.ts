import { test as base, expect } from "@playwright/test";
import {
  type Conversation,
  say,
  type ScriptedModel,
  startScriptedModel,
  type Step,
  write,
} from "../../support/scripted-model";
import { type ClaudeSession, hostSession, preserveSession, removeSession } from "./claude-session";
import { readConfig } from "./config";
import { reachServer, type Server } from "./server";

export { expect };
export { PROJECT } from "./server";
export const config = readConfig();

/** A script that picks each reply by what the model was just told. */
export const replying = (step: Step) => (conversation: Conversation) => Array(conversation.replies + 1).fill(step);

const createsFiles: Step = ({ latest }) => {
  const [, name, content] = /Create the file (\S+) containing (\w+)/.exec(latest) ?? [];
  return name && content ? write(name, content) : say("Done.");
};

interface TestFixtures {
  /** More arguments for `claude`. */
  claudeArgs: string[];
  launchSeconds: number;
  /** Claude talks to it unless REGREEN_LIVE_ANTHROPIC_KEY is set. */
  model: ScriptedModel;
  claudeSession: ClaudeSession;
}

interface WorkerFixtures {
  server: Server;
  engineerToken: string;
}

export const test = base.extend<TestFixtures, WorkerFixtures>({
  server: [async ({}, use) => use(await reachServer()), { scope: "worker" }],
  // With a token for the browser, the suite leaves no account on a server that people use.
  engineerToken: [
    async ({ server: { api } }, use) => {
      const { id, token } = await api.access.createToken.mutate({ name: "Agent tests", scope: "engineer" });
      await use(token);
      await api.access.revokeToken.mutate({ id });
    },
    { scope: "worker" },
  ],
  baseURL: ({ server }, use) => use(server.url),
  extraHTTPHeaders: ({ engineerToken }, use) => use({ authorization: `Bearer ${engineerToken}` }),
  claudeArgs: [[], { option: true }],
  launchSeconds: [config.launchSeconds, { option: true }],
  async model({}, use) {
    const model = await startScriptedModel(replying(createsFiles));
    await use(model);
    await model.close();
  },
  claudeSession: [
    async ({ server, model, page, claudeArgs, launchSeconds }, use, testInfo) => {
      testInfo.setTimeout(testInfo.timeout + config.replyMs);
      const host = await hostSession(server, testInfo.title);
      testInfo.annotations.push({ type: "claude-session", description: JSON.stringify(host.names) });
      let passed = false;
      try {
        await use(
          await host.launch(
            config.liveKey ? { ANTHROPIC_API_KEY: config.liveKey } : model.env,
            claudeArgs,
            launchSeconds,
          ),
        );
        passed = testInfo.status === "passed" || testInfo.status === "skipped";
      } finally {
        await host.letGo();
        await (passed ? removeSession(server, host.names) : preserveSession(host.names, page, testInfo));
      }
    },
    // Its own clock, so that a launch that times out is always this fixture's to report.
    { timeout: 120_000 },
  ],
});

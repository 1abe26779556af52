import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { isOpen } from "@/lib/contracts/attempt";
import { createStorage } from "../../support/database";
import { eventually, startProcess } from "../../support/regreen-process";
import { fixesShopCheckout, type Script, startScriptedModel } from "../../support/scripted-model";
import type { MessagesRequest } from "../../support/scripted-model/conversation";
import { createShop, runShopTests } from "../../support/shop";
import { uploadForm } from "../../support/upload-form";
import { timed } from "../measure";

const project = "shop";
const RUNNER_START_MS = 4000;

/** Versions ask for different fields in the answer, and refuse one with any other. */
const script: Script = (conversation) => {
  const { tools = [] } = JSON.parse(conversation.raw) as MessagesRequest;
  return fixesShopCheckout(conversation).map((step) => {
    if (!("call" in step) || step.call?.tool !== "StructuredOutput") return step;
    const asked = tools.find(({ name }) => name === "StructuredOutput")?.input_schema?.properties ?? {};
    const input = Object.fromEntries(Object.entries(step.call.input as object).filter(([field]) => field in asked));
    return { ...step, call: { ...step.call, input } };
  });
};

/** The repair that `npm run demo` shows, with the scripted model. */
export async function openDemoRepair() {
  const shop = await createShop();
  const { reportPath } = await runShopTests(shop);
  const heads = join(shop.remote, "refs", "heads");
  const lastPush = () =>
    Math.max(
      ...readdirSync(heads, { recursive: true }).map(
        (name) => statSync(join(heads, `${name}`), { throwIfNoEntry: false })?.mtimeMs ?? 0,
      ),
    );

  /** The milliseconds from the upload to the attempt's end, on a new server that `program` starts. */
  async function repair(program: string) {
    const [model, storage] = [await startScriptedModel(script), await createStorage(null, { migrated: false })];
    const server = await startProcess({ ...storage.env, ...model.env, REGREEN_RUNNERS: "1" }, { program });
    try {
      const settings = { repository: shop.remote, setupCommand: shop.setupCommand };
      await server.api.config.update.mutate({ project, settings });
      // A runner's own start is no part of a repair.
      await delay(RUNNER_START_MS);
      const ended = async () =>
        (await server.api.remediation.list.query({ project })).items.find(({ status }) => !isOpen(status));
      const known = lastPush();
      return await timed(async () => {
        await server.upload(await uploadForm(reportPath), { project, commit: shop.commit });
        // Asking the server takes processor time from the tests, so it is seldom asked until the fix has been pushed.
        let looks = 0;
        await eventually("a pushed fix", () => lastPush() > known || (++looks % 1200 === 0 && ended()), 600, 50);
        const { status } = await eventually("the attempt's end", ended, 60, 50);
        if (status !== "fixed") throw new Error(`The repair by ${program} ended as ${status}.`);
      });
    } finally {
      await server.end();
      await Promise.all([storage.remove(), model.close()]);
    }
  }
  return { repair, remove: shop.remove };
}

import { isOpen } from "@/lib/contracts/attempt";
import { createStorage } from "../../support/database";
import { eventually, startProcess } from "../../support/regreen-process";
import { fixesShopCheckout, startScriptedModel } from "../../support/scripted-model";
import { createShop, runShopTests } from "../../support/shop";
import { uploadForm } from "../../support/upload-form";
import { timed } from "../measure";

const project = "shop";

/** The repair that `npm run demo` shows, with the scripted model. */
export async function openDemoRepair() {
  const shop = await createShop();
  const { reportPath } = await runShopTests(shop);

  /** The milliseconds from the upload to the attempt's end, on a new server that `program` starts. */
  async function repair(program: string) {
    const [model, storage] = [
      await startScriptedModel(fixesShopCheckout),
      await createStorage(null, { migrated: false }),
    ];
    const server = await startProcess({ ...storage.env, ...model.env, REGREEN_RUNNERS: "1" }, { program });
    try {
      const settings = { repository: shop.remote, setupCommand: shop.setupCommand };
      await server.api.config.update.mutate({ project, settings });
      const ended = async () =>
        (await server.api.remediation.list.query({ project })).items.find(({ status }) => !isOpen(status));
      return await timed(async () => {
        await server.upload(await uploadForm(reportPath), { project, commit: shop.commit });
        const { status } = await eventually("the attempt's end", ended, 600, 500);
        if (status !== "fixed") throw new Error(`The repair by ${program} ended as ${status}.`);
      });
    } finally {
      await server.end();
      await Promise.all([storage.remove(), model.close()]);
    }
  }
  return { repair, remove: shop.remove };
}

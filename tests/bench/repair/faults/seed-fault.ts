import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { commitToShop, createShop, type Edit, runIn, type Shop, SPINNER_FIX } from "@/tests/support/shop";
import { type Fault, replace } from "./fault";

/** `commit` is the failing one, and `setupCommand` also brings in an environment fault. */
export type SeededShop = Shop & { fault: Fault; lastPassingCommit: string };

/** Without it, a click on a button that is gone waits out the whole test. */
const ACTION_TIMEOUT = replace("playwright.config.ts", "  use: {\n", "  use: {\n    actionTimeout: 5000,\n");

/** A shop with a green first commit and the fault's commit on top, both pushed. Call `remove` when done. */
export async function seedFault(fault: Fault): Promise<SeededShop> {
  const shop = await createShop({ edits: [SPINNER_FIX, ACTION_TIMEOUT] });
  const commit = await commitToShop(shop, fault.commit.message, fault.commit.edits);
  const seeded = { ...shop, fault, commit, lastPassingCommit: shop.commit };
  if (fault.cause !== "environment") return seeded;

  const carrier = createServer(fault.carrier);
  await once(carrier.listen(0, "127.0.0.1"), "listening");
  const { port } = carrier.address() as AddressInfo;
  const setupCommand = `${shop.setupCommand} && echo CARRIER_URL=http://127.0.0.1:${port} > .env`;
  await runIn(shop.dir)`sh -c ${setupCommand}`;
  const remove = () => {
    carrier.close().closeAllConnections();
    return shop.remove();
  };
  return { ...seeded, setupCommand, remove };
}

/** Commits the edits on top of the failing commit and pushes them as `branch`. Returns the commit. */
export async function pushFix(shop: SeededShop, branch: string, edits: Edit[]): Promise<string> {
  const run = runIn(shop.dir);
  await run`git switch --create ${branch} ${shop.commit}`;
  const commit = await commitToShop(shop, "Mend the failing test", edits);
  await run`git switch ${shop.branch}`;
  return commit;
}

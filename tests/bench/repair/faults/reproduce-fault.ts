import { runShopTests } from "@/tests/support/shop";
import { argsToReproduce } from "./fault";
import type { SeededShop } from "./seed-fault";

const TRIES_FOR_A_FLAKE = 20;

/** Runs the fault's test as CI would. Returns the path of a red report, with its trace beside it, or null. */
export async function reproduceFault(shop: SeededShop): Promise<string | null> {
  const tries = shop.fault.fails === "sometimes" ? TRIES_FOR_A_FLAKE : 1;
  for (let run = 0; run < tries; run++) {
    const { passed, reportPath } = await runShopTests(shop, argsToReproduce(shop.fault));
    if (!passed) return reportPath;
  }
  return null;
}

// Usage: npm run demo [-- --exit]. All that it makes lies in temporary folders, which it removes when it ends.
import { randomBytes } from "node:crypto";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { parseArgs } from "node:util";
import { isOpen } from "@/lib/contracts/attempt";
import { routes } from "@/lib/routes";
import { ensureBrowser } from "../../scripts/ensure-browser.mjs";
import { startProduct } from "../e2e/support/product";
import { fixesShopCheckout, startScriptedModel } from "../support/scripted-model";
import { createShop, runShopTests } from "../support/shop";
import { uploadForm } from "../support/upload-form";
import { loadSampleHistory, SAMPLE_PROJECT } from "./sample-history";

const project = "shop";
const { values: options } = parseArgs({ options: { exit: { type: "boolean" } } });

const undo: (() => Promise<unknown>)[] = [];
let ending: Promise<never> | undefined;
function end(code: number) {
  ending ??= (async () => {
    for (const step of undo.reverse()) await step();
    process.exit(code);
  })();
  return ending;
}
process.on("SIGINT", () => end(0)).on("SIGTERM", () => end(0));

async function chooseModel(): Promise<Record<string, string>> {
  const { ANTHROPIC_API_KEY, ANTHROPIC_BASE_URL = "" } = process.env;
  if (ANTHROPIC_API_KEY) {
    console.log("Model: Claude, paid for with ANTHROPIC_API_KEY.");
    return { ANTHROPIC_API_KEY, ANTHROPIC_BASE_URL };
  }
  console.log("Model: a SCRIPTED stand-in that knows the answer. Set ANTHROPIC_API_KEY to watch Claude find it.");
  console.log("       Claude Code, git, the browser and the proof are real either way.");
  const model = await startScriptedModel(fixesShopCheckout);
  undo.push(model.close);
  return model.env;
}

type Api = Awaited<ReturnType<typeof startProduct>>["api"];

async function firstAttempt(api: Api) {
  for (let tries = 0; tries < 120; tries++) {
    const [attempt] = (await api.remediation.list.query({ project })).items;
    if (attempt) return attempt;
    await delay(250);
  }
  throw new Error("The agent server started no session.");
}

/** Prints the session's stages until it ends. */
async function follow(api: Api, sessionId: string) {
  for (let last = ""; ; await delay(500)) {
    const { status, progress } = await api.sessions.get.query({ sessionId });
    if (!isOpen(status)) return;
    const line = [status, progress?.progress.stage].filter(Boolean).join(": ");
    if (line !== last) console.log(`  ${(last = line)}`);
  }
}

async function demo() {
  await ensureBrowser();
  const adminToken = randomBytes(24).toString("hex");
  const model = await chooseModel();
  const shop = await createShop();
  undo.push(shop.remove);
  const dataDir = await mkdtemp(join(tmpdir(), "regreen-demo-"));
  undo.push(() => rm(dataDir, { recursive: true, force: true }));

  console.log(`\nRunning the tests of ${shop.dir}, and generating a month of sample data…`);
  const [{ reportPath }] = await Promise.all([runShopTests(shop), loadSampleHistory({ dataDir })]);
  const product = await startProduct({
    ...model,
    REGREEN_RUNNERS: "1",
    REGREEN_DATA_DIR: dataDir,
    REGREEN_ADMIN_TOKEN: adminToken,
    PORT: process.env.PORT ?? "0",
  });
  undo.push(product.stop);

  const login = { email: "demo@example.com", password: randomBytes(8).toString("hex") };
  await product.api.access.acceptInvite.mutate({
    ...login,
    name: "Demo admin",
    secret: product.adminLink.split("/").at(-1)!,
  });
  await product.api.config.update.mutate({
    project,
    settings: { repository: shop.remote, setupCommand: shop.setupCommand },
  });
  const { body: report } = await product.upload(await uploadForm(reportPath), { project, commit: shop.commit });
  if (report.decision?.action !== "notify")
    throw new Error(`The report was not sent for repair: ${JSON.stringify(report)}`);
  console.log(`${report.summary.passed} passed, ${report.summary.failed} failed: ${report.failures[0].name}`);

  const { id, sessionId } = await firstAttempt(product.api);
  console.log(`\nWatch the repair: ${product.url}${routes.session(project, sessionId)}`);
  console.log(`Generated sample data: ${product.url}${routes.metrics(SAMPLE_PROJECT)}`);
  console.log(`Sign in as ${login.email} with the password ${login.password}\n`);

  await follow(product.api, sessionId);
  const attempt = await product.api.remediation.getById.query({ id });
  if (attempt.status === "fixed") console.log(`\nProven, and pushed to ${attempt.fixBranch} of ${shop.remote}`);
  else console.log(`\nThe attempt ended as ${attempt.status}. ${attempt.error ?? attempt.fixDescription ?? ""}`);
  if (options.exit) await end(attempt.status === "fixed" ? 0 : 1);
  console.log("The dashboard stays up until you press Ctrl-C.");
}

await demo().catch((error) => {
  if (!ending) console.error(error.message);
  return end(1);
});

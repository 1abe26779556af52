import { openAsBlob } from "node:fs";
import { expect, onTestFinished } from "vitest";
import type { Observation } from "@/lib/contracts/evidence";
import { describeEvent } from "@/lib/describe-event";
import { runsIn } from "../../support/capture";
import { test } from "../../support/fixtures";
import { answer, gate, observe, OBSERVE_TOOL, startScriptedModel } from "../../support/scripted-model";
import { createShop, runShopTests, SPINNER_TEST } from "../../support/shop";

/** Far from the failing line, so that no code frame shows it. */
const PLANT_SECRETS = {
  file: "public/checkout.js",
  old: 'showCount(await api("/api/cart"));',
  new: `document.cookie = "visitor=PLANTED-in-cookie";
console.log("token=PLANTED-in-log");
fetch("/api/cart?api_key=PLANTED-in-query", { headers: { "x-api-key": "PLANTED-in-header" } });
fetch("/audit", { method: "POST", body: JSON.stringify({ password: "PLANTED-in-json" }) });
fetch("/audit", { method: "POST", body: new URLSearchParams({ client_secret: "PLANTED-in-form" }) });
showCount(await api("/api/cart"));`,
};

test("a scripted model observes CI's trace through the real runtime, and sees no secret", async ({ start }) => {
  const shop = await createShop({ edits: [PLANT_SECRETS] });
  const hasLooked = gate();
  const model = await startScriptedModel([
    ...(["timeline", "page", "network_bodies", "logs"] as const).map((what) => observe({ what })),
    hasLooked.hold(answer({ cause: "unclear", action: "gave_up" })),
  ]);
  onTestFinished(async () => {
    await model.close();
    await shop.remove();
  });

  const server = await start({ background: true, env: { ...model.env, REGREEN_RUNNERS: "1" } });
  await server.api.projects.create.mutate({ name: "shop" });
  const settings = { repository: shop.remote, setupCommand: shop.setupCommand };
  await server.api.config.update.mutate({ project: "shop", settings });

  const { reportPath } = await runShopTests(shop, ["--grep", SPINNER_TEST.title]);
  const upload = new FormData();
  upload.append("report", await openAsBlob(reportPath), "report.json");
  for (const { path } of (await runsIn(reportPath)).get(SPINNER_TEST.title)![0]!.attachments) {
    upload.append("attachment", await openAsBlob(path), path);
  }
  const { body } = await server.upload(upload, { project: "shop", commit: shop.commit });
  expect(body).toMatchObject({ warnings: [], decision: { action: "notify" } });
  expect((await server.api.evidence.get.query({ failureId: body.failures[0].id })).evidence).not.toBeNull();

  await hasLooked.reached;
  hasLooked.open();
  const [timeline, page, bodies, logs] = model.resultsOf(OBSERVE_TOOL).map(({ text }): Observation => JSON.parse(text));

  const lines = timeline?.what === "timeline" ? timeline.events.map(describeEvent) : [];
  expect(
    lines.filter((line) => /checkout answered|confirmation added|spinner removed|^Expect.*failed/.test(line)),
  ).toEqual([
    expect.stringMatching(/^GET /),
    expect.stringMatching(/^POST .* 200$/),
    expect.stringMatching(/^\.confirmation added/),
    ".loading-spinner removed",
    expect.stringContaining("toBeVisible"),
  ]);
  expect(page).toMatchObject({ snapshots: [{ exists: { ".loading-spinner": false, ".confirmation": true } }] });
  expect(JSON.stringify(bodies)).toContain("client_secret=[masked]");
  expect(JSON.stringify(logs)).toContain("token=[masked]");
  expect(model.received()).not.toContain("PLANTED");
});

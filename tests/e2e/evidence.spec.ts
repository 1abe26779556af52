import { EVIDENCE_ATTACHMENT } from "@/lib/contracts/evidence";
import { routes } from "@/lib/routes";
import { evidenceWith, reportWithAttachments, sampleTrace, SCRIPTED_PAGE } from "../support/evidence";
import { expect, expectSoundPage, test } from "./support";

test("a failure shows its trace on one axis, with bodies on click", async ({ product, project, engineer: page }) => {
  const report = reportWithAttachments([
    { name: "trace", contentType: "application/zip", body: sampleTrace() },
    { name: "screenshot", contentType: "image/png", body: await page.screenshot() },
  ]);
  const { body } = await product.upload(report, { project });
  await page.goto(routes.failure(project, body.failures[0].id));
  const evidence = page.getByRole("region", { name: "Evidence" });

  await evidence.getByRole("button", { name: "POST /api/save answered 200" }).click({ timeout: 30_000 });
  await expect(evidence.getByLabel("Request body", { exact: true })).toHaveText('{"token":"[masked]"}');
  await expect(evidence.getByRole("link", { name: "Open in Playwright's viewer" })).toBeVisible();
  await expectSoundPage(page, "evidence-timeline");

  await evidence.getByRole("checkbox", { name: "Requests" }).uncheck();
  await expect(evidence.getByRole("button", { name: "POST" })).toHaveCount(0);
  await evidence.getByRole("tab", { name: "Screenshot" }).click();
  await expect(evidence.getByRole("img", { name: "screenshot" })).toHaveJSProperty(
    "naturalWidth",
    page.viewportSize()?.width,
  );
  await evidence.getByRole("tab", { name: "Page" }).click();
  await expect(evidence.frameLocator("iframe").getByText("Saved")).toBeVisible();
  await expect(evidence.getByText(".saving absent")).toBeVisible();
  await expectSoundPage(page, "evidence-page");
});

test("a script in a snapshot or attachment runs nothing", async ({ product, project, viewer: page, consoleErrors }) => {
  consoleErrors.allow(/Blocked script execution|Content Security Policy|favicon|sandboxed/);
  const capture = evidenceWith({
    timeline: [{ timestamp: 1, type: "console", level: "log", message: SCRIPTED_PAGE }],
    pages: [{ capturedAt: 1, url: "/", selector: null, html: SCRIPTED_PAGE, exists: {} }],
  });
  const report = reportWithAttachments([
    { name: EVIDENCE_ATTACHMENT, contentType: "application/json", body: JSON.stringify(capture) },
    { name: "page.html", contentType: "text/html", body: SCRIPTED_PAGE },
    { name: "chart.svg", contentType: "image/svg+xml", body: SCRIPTED_PAGE },
  ]);
  const failureId = (await product.upload(report, { project })).body.failures[0].id;
  const { attachments } = await product.api.evidence.get.query({ failureId });

  // Opened in a tab of its own, nothing but the headers holds it back.
  const direct = await page.context().newPage();
  for (const path of [`failures/${failureId}/snapshots/0`, ...attachments.map(({ id }) => `attachments/${id}`)]) {
    await direct.goto(`/api/${path}`);
    await expect(direct.locator("body")).toContainText("Page under test");
    expect(await direct.evaluate(() => window.origin)).toBe("null");
  }
  await page.goto(routes.failure(project, failureId));
  await expect(page.getByRole("button", { name: "<script>" })).toBeVisible();
  await page.getByRole("tab", { name: "Page" }).click();
  await expect(page.frameLocator("iframe").getByRole("heading")).toHaveText("Page under test");

  expect(await page.evaluate(() => localStorage.getItem("ran"))).toBeNull();
});

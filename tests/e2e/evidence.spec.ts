import { EVIDENCE_ATTACHMENT } from "@/lib/contracts/evidence";
import { routes } from "@/lib/routes";
import { evidenceWith, reportWithAttachments, sampleTrace, SCRIPTED_PAGE } from "../support/evidence";
import { expect, expectSoundPage, type Product, test } from "./support";

/** Uploads the report and requests a fix. With no runner the attempt waits, showing the failure's evidence. */
async function attemptOn({ api, upload }: Product, project: string, report: string) {
  await api.config.update.mutate({ project, settings: { repository: "shop.git", minFailedTests: 5 } });
  const failureId: string = (await upload(report, { project })).body.failures[0].id;
  const { attemptId } = await api.remediation.request.mutate({ failureIds: [failureId] });
  return { failureId, address: routes.attempt(project, attemptId ?? "") };
}

test("an attempt shows its failure's trace on one axis, with bodies on click", async ({
  product,
  project,
  engineer: page,
}) => {
  const report = reportWithAttachments([
    { name: "trace", contentType: "application/zip", body: sampleTrace() },
    { name: "screenshot", contentType: "image/png", body: await page.screenshot() },
  ]);
  await page.goto((await attemptOn(product, project, report)).address);
  const evidence = page.getByRole("region", { name: "Evidence", exact: true });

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
  const { failureId, address } = await attemptOn(product, project, report);
  const { attachments } = await product.api.evidence.get.query({ failureId });

  // Opened in a tab of its own, nothing but the headers holds it back.
  const direct = await page.context().newPage();
  for (const path of [`failures/${failureId}/snapshots/0`, ...attachments.map(({ id }) => `attachments/${id}`)]) {
    await direct.goto(`/api/${path}`);
    await expect(direct.locator("body")).toContainText("Page under test");
    expect(await direct.evaluate(() => window.origin)).toBe("null");
  }
  await page.goto(address);
  await expect(page.getByRole("button", { name: "<script>" })).toBeVisible();
  await page.getByRole("tab", { name: "Page" }).click();
  await expect(page.frameLocator("iframe").getByRole("heading")).toHaveText("Page under test");

  expect(await page.evaluate(() => localStorage.getItem("ran"))).toBeNull();
});

import type { Page } from "@playwright/test";
import { routes } from "@/lib/routes";
import { manyTests, playwrightReport, type SampleRun, type SampleTest } from "../support/reports";
import { expect, expectSoundPage, hydrated, type Product, test } from "./support";

const TOTAL = "Error: the total is \x1b[31m$NaN\x1b[39m\n\nExpected: $12.00";

async function send(product: Product, project: string, tests: SampleTest[], params = {}, run: SampleRun = {}) {
  const { status, body } = await product.upload(playwrightReport(tests, run), { project, ...params });
  expect(status).toBe(201);
  return body;
}

const rowsOf = (page: Page, table: string | RegExp) => page.getByRole("table", { name: table }).locator("tbody tr");

test("Home fills when the first report lands, and a fix is three clicks away", async ({
  engineer: page,
  product,
  project,
}) => {
  await product.api.config.update.mutate({
    project,
    settings: { minFailedTests: 99, repository: "/no/such/repository" },
  });
  await page.goto(routes.home(project));
  await expect(page.getByRole("group", { name: "Upload command" })).toContainText(`project=${project}`);
  await expectSoundPage(page, "home-empty");
  await send(product, project, [{ title: "adds up" }], { commit: "1111111aaa" });
  await send(product, project, [{ title: "adds up", error: TOTAL }], { commit: "2222222bbb" });
  await expect(rowsOf(page, "Breaks")).toContainText("the total is $NaN", { timeout: 20_000 });

  await rowsOf(page, "Breaks").getByRole("link").click();
  await expect(page.getByRole("group", { name: "Error message" }).getByText("$NaN", { exact: true })).toHaveClass(
    /text-danger/,
  );
  await expect(page.getByRole("region", { name: "Verdict" })).toContainText(/This failure is new.*Last pass1111111/);
  await page.getByRole("button", { name: "Request Claude Fix" }).click();
  await page.getByLabel("Notes for Claude").fill("Look at the rounding.");
  await page.mouse.click(5, 5);
  await page.getByRole("button", { name: "Send request" }).click();

  const session = page.getByRole("link", { name: "Open the session" });
  await expect(session).toBeVisible();
  const [attempt] = (await product.api.remediation.list.query({ project })).items;
  expect(attempt).toMatchObject({ notes: "Look at the rounding." });
  await expect(session).toHaveAttribute("href", routes.session(project, attempt?.sessionId ?? ""));
  await page.goto(routes.home(project));
  await expect(rowsOf(page, "Being repaired")).toContainText("adds up");
});

test("a shared address restores the view, and a viewer is offered no change", async ({
  engineer,
  viewer,
  product,
  project,
}) => {
  await send(product, project, [{ title: "signs in" }]);
  const failing = [
    { title: "adds up", error: TOTAL },
    { title: "signs in", outcome: "flaky" as const },
  ];
  await send(product, project, failing, { branch: "feature/a&b", runId: 812, runAttempt: 2 });

  await engineer.goto(routes.reports(project));
  await engineer.getByLabel("Branch", { exact: true }).selectOption("feature/a&b");
  await expect(engineer).toHaveURL(/branch=/);
  await viewer.goto(engineer.url());
  await expect(rowsOf(viewer, "Reports")).toHaveText([/Failed.*feature\/a&b.*run 812 \(attempt 2\)/]);

  await rowsOf(engineer, "Reports").getByRole("link", { name: "feature/a&b" }).click();
  await engineer.getByLabel("Class").selectOption("FLAKY");
  await expect(engineer).toHaveURL(/classification=FLAKY/);
  await viewer.goto(engineer.url());
  await expect(rowsOf(viewer, /^Tests failing/)).toHaveText([/signs in.*Flaked in 1 of 2 runs/]);
  await expect(viewer.getByRole("button", { name: "Request Claude Fix" })).toHaveCount(0);

  await viewer.getByLabel("Test or error").fill("nothing like it");
  await viewer.getByRole("button", { name: "Clear the filters" }).click();
  await expect(rowsOf(viewer, /^Tests failing/)).toHaveCount(2);
});

test("an engineer copies a failure, quarantines its test and marks its cause as known", async ({
  pageAs,
  product,
  project,
}) => {
  const page = await pageAs("engineer", { permissions: ["clipboard-read", "clipboard-write"] });
  const clipboard = () => page.evaluate(() => navigator.clipboard.readText());
  const tests = [{ title: "adds up", error: TOTAL }];
  const report = await send(product, project, tests);
  await page.goto(routes.failure(project, report.failures[0].id));
  await page.getByRole("button", { name: "Copy rerun command" }).click();
  await expect.poll(clipboard).toMatch(/^npx playwright test .*adds up/);
  await page.getByRole("button", { name: "Copy as prompt" }).click();
  await expect.poll(clipboard).toContain('"Error: the total is $NaN"');

  await page.getByRole("button", { name: "Quarantine" }).click();
  await page.getByLabel("Reason").fill("Rates come from a slow service.");
  await page.getByRole("button", { name: "Quarantine the test" }).click();
  await expect(page.getByRole("button", { name: "Lift the quarantine" })).toBeVisible();
  expect((await send(product, project, tests, { runId: 2 })).failures[0].quarantined).toBe(true);
  const marked = async () =>
    (await product.api.dashboard.failureGroups.query({ project, reportId: report.id })).items[0]?.failures[0]
      ?.quarantined;
  expect(await marked()).toBe(true);
  await page.getByRole("button", { name: "Lift the quarantine" }).click();
  await expect(page.getByRole("button", { name: "Quarantine", exact: true })).toBeVisible();
  expect(await marked()).toBe(false);

  await page.getByRole("link", { name: "All failures like this" }).click();
  await page.getByLabel("Note", { exact: true }).fill("The rates service is being replaced.");
  await page.getByLabel("Known cause").check();
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByText("Saved")).toBeVisible();
  expect((await send(product, project, tests, { runId: 3 })).decision).toMatchObject({
    action: "skip",
    reason: expect.stringContaining("known"),
  });
  await page.getByRole("main").getByRole("link", { name: "Causes" }).click();
  await expect(rowsOf(page, "Causes")).toHaveText([/Known.*The rates service is being replaced/]);
});

test(
  "a renamed test shows both names, and an engineer parts and joins them",
  { tag: "@long" },
  async ({ pageAs, product, project }) => {
    const page = await pageAs("engineer");
    await send(product, project, [{ title: "adds up the cart" }, { title: "pays" }], { runId: 1 });
    await send(product, project, [{ title: "adds up the carts" }, { title: "pays" }], { runId: 2 });
    await page.goto(routes.test(project, 1));
    await hydrated(page);
    const names = page.getByRole("region", { name: "Names" });
    await expect(names).toContainText(/adds up the carts.*Renamed/);
    await expectSoundPage(page, "test-renamed");

    await names.getByRole("button", { name: /^Part/ }).click();
    await expect(names).toBeHidden();
    await page.getByRole("button", { name: "Join", exact: true }).click();
    await page.getByLabel("The other test").selectOption("2");
    await expectSoundPage(page, "test-join");
    await page.getByRole("button", { name: "Join the tests" }).click();
    await expect(names).toContainText(/pays.*Joined by an engineer/);
  },
);

test("Home is not green while a shard is missing", async ({ viewer: page, product, project }) => {
  await send(product, project, [{ title: "opens" }], { workflow: "unit" });
  await send(product, project, [{ title: "pays" }], { workflow: "e2e", runId: 1, shard: "1/2" });
  await page.goto(routes.home(project));
  await expect(page.getByText("No test is failing, but the run is not green")).toBeVisible();
  await expectSoundPage(page, "home-incomplete");
});

test("a run with a run error or missing shards is not green", async ({ viewer: page, product, project }) => {
  const { url } = await send(
    product,
    project,
    [{ title: "passes" }],
    { runId: 1, shard: "2/3" },
    { runErrors: ["Error: global set-up failed"] },
  );
  await page.goto(url);
  await expect(page.getByRole("main").locator("header")).toContainText("Run error");
  await expect(page.getByRole("group", { name: "Run error 1" })).toContainText("global set-up failed");
  await expect(page.getByText("Still to come: 1, 3.")).toBeVisible();
  await send(product, project, [{ title: "adds up", error: TOTAL }], { runId: 1, shard: "1/3" });
  await expect(rowsOf(page, /^Tests failing/)).toContainText("adds up");
  await expectSoundPage(page, "report-waiting");
});

test("the first screen of 10,000 tests with 2,000 failures takes under 300 KB of data", async ({
  engineer: page,
  product,
  project,
}) => {
  const failed = manyTests(2000, { title: `${"a long title ".repeat(30)}failing` }).map((each, index) => ({
    ...each,
    error: `Error: part ${"abcdefghijklmnopqrst"[index % 20]} is missing ${"and then some ".repeat(100)}`,
  }));
  const { url } = await send(product, project, [...failed, ...manyTests(8000)]);
  const sizes: Promise<number>[] = [];
  page.on("response", (response) => {
    // Unpacked sizes of the page and of every call; scripts and styles are the same for any report.
    if (!["document", "fetch"].includes(response.request().resourceType())) return;
    sizes.push(
      response.body().then(
        ({ length }) => length,
        () => 0,
      ),
    );
  });
  await page.goto(url);
  await expect(page.getByText("2,000 failures, 20 causes")).toBeVisible();
  const bytes = (await Promise.all(sizes)).reduce((sum, size) => sum + size);
  test.info().annotations.push({ type: "bytes", description: String(bytes) });
  expect(bytes).toBeGreaterThan(10_000);
  expect(bytes).toBeLessThan(300_000);

  const rows = page
    .getByRole("table", { name: /^Tests failing/ })
    .first()
    .locator("tbody tr");
  await page.getByRole("button", { name: "Show more", exact: true }).first().click();
  await expect(rows).toHaveCount(50);
});

test("HTML, formulas, emoji and 5,000 characters stay text and break no page", async ({
  engineer: page,
  product,
  project,
}) => {
  const texts = ['<img src=x id="injected"><b>bold</b>', "=SUM(A1:A9) 🎉👩‍💻", "W".repeat(5000)];
  const tests = texts.map((text) => ({ title: text, file: `${text.slice(0, 200)}.spec.ts`, error: `${text} broke` }));
  const { id, failures } = await send(product, project, tests, { workflow: "<i>nightly</i>".repeat(12) });
  const long = await product.api.dashboard.failure.query({
    project,
    id: failures.find(({ title }: { title: string }) => title.includes("WWW")).id,
  });

  const lists = {
    home: routes.home(project),
    report: routes.report(project, id),
    tests: routes.tests(project),
    causes: routes.causes(project),
  };
  const details = {
    failure: routes.failure(project, long.id),
    test: routes.test(project, long.testNumber),
    cause: routes.cause(project, long.signature),
  };
  for (const [name, path] of Object.entries({ ...lists, ...details })) {
    await page.goto(path);
    for (const text of name in lists ? texts : texts.slice(2))
      await expect(page.getByRole("main")).toContainText(text.slice(0, 100));
    await expect(page.locator("#injected, main b, main i")).toHaveCount(0);
    await expectSoundPage(page, `odd-${name}`);
  }
});

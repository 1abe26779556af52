import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { execa } from "execa";
import { routes } from "@/lib/routes";
import { childEnv } from "@/system";
import { freePort } from "../support/postgres.mjs";
import { playwrightReport } from "../support/reports";
import { createShop } from "../support/shop";
import {
  createAccount,
  expect,
  expectSoundPage,
  hydrated,
  PASSWORD,
  type Product,
  startProduct,
  test,
} from "./support";
import { startGitHubLogin, startOidcProvider } from "./support/identity-provider";

// A new install of its own: no account yet, a runner with no key, and sign-in providers.
let install: Product;
let github: Awaited<ReturnType<typeof startGitHubLogin>>;
let oidc: Awaited<ReturnType<typeof startOidcProvider>>;

test.beforeAll(async () => {
  const PORT = String(await freePort());
  [github, oidc] = [await startGitHubLogin(), await startOidcProvider(`http://127.0.0.1:${PORT}`)];
  install = await startProduct({ ...github.env, ...oidc.env, PORT, REGREEN_RUNNERS: "1" });
});
test.afterAll(async () => {
  await install.stop();
  github.stop();
  oidc.stop();
});

test("the printed link leads a new admin to a first report and a tried repository", async ({ page }) => {
  const shop = await createShop();
  await page.goto(install.url);
  await expect(page.getByText("There is no account yet")).toBeVisible();
  await page.goto(install.adminLink);
  await page.getByLabel("Name").fill("Admin");
  await page.getByLabel("Email").fill("admin@example.com");
  await page.getByLabel("Password").fill(PASSWORD);
  await page.getByRole("button", { name: "Create account" }).click();
  await expect(page).toHaveURL(install.url + routes.setup("default"));
  await hydrated(page);
  await expect(page.getByText("Set ANTHROPIC_API_KEY where the runner starts")).toBeVisible();

  await page.getByRole("button", { name: "Create upload token" }).click();
  const command = page.getByRole("group", { name: "Upload command" });
  await expect(command).toContainText("Bearer rgn_");
  writeFileSync(
    join(shop.dir, "report.zip"),
    playwrightReport([{ title: "adds" }, { title: "pays", error: "Error: no" }]),
  );
  await execa("sh", ["-c", await command.innerText()], {
    cwd: shop.dir,
    env: childEnv({ no_proxy: "127.0.0.1" }),
    extendEnv: false,
  });
  await expect(page.getByRole("region", { name: "Send a test report" })).toContainText("2 tests, 1 failed");

  const repository = page.getByRole("region", { name: "Connect the repository" });
  const tryIt = repository.getByRole("button", { name: "Save and try on a runner" });
  await repository.getByLabel("Repository").fill(shop.remote);
  await repository.getByLabel("Set-up command").fill("echo the registry is down; exit 3");
  await tryIt.click();
  await expect(
    repository.getByRole("listitem").filter({ hasText: "the registry is down" }).getByLabel("Problem"),
  ).toBeVisible();
  await expectSoundPage(page, "setup");
  await repository.getByLabel("Set-up command").fill(shop.setupCommand);
  await tryIt.click();
  await expect(repository.getByLabel("Done")).toBeVisible({ timeout: 60_000 });

  await page.goto(install.adminLink);
  await expect(page.getByText("This link has been used")).toBeVisible();
  await shop.remove();
});

/** Signs in anew from a page that needs it, and expects to be let in as `account`, or else to be turned away. */
async function expectSignIn(page: Page, provider: string, account: string | null) {
  const wanted = install.url + routes.settings("default");
  await page.context().clearCookies();
  await page.goto(wanted);
  await page.getByRole("button", { name: `Continue with ${provider}` }).click();
  if (!account) return expect(page.getByText("No active account has an email address")).toBeVisible();
  await expect(page).toHaveURL(wanted);
  await expect(page.getByRole("button", { name: `Account: ${account}` })).toBeVisible();
}

test("GitHub admits an invited person by a verified address, and nobody else", async ({ page }) => {
  const email = await createAccount(install, "viewer", "github");
  for (const [visitor, account] of [
    [{ email, verified: false }, null],
    [{ email: "stranger@example.com", verified: true }, null],
    [{ email, verified: true }, "github"],
  ] as const) {
    Object.assign(github.visitor, visitor);
    await expectSignIn(page, "GitHub", account);
  }
});

test("a real OIDC provider admits by the standard's claim, Cognito's and Entra's, and by no other", async ({
  page,
}) => {
  const email = await createAccount(install, "viewer", "oidc");
  for (const [id_token, userinfo, account] of [
    [{}, { email, email_verified: false }, null],
    [{}, { email, email_verified: "false" }, null],
    [{ email }, { email }, null],
    [{}, { email: "stranger@example.com", email_verified: true }, null],
    [{}, { email, email_verified: true }, "oidc"],
    [{}, { email, email_verified: "true" }, "oidc"],
    [{ email, xms_edov: true }, { email }, "oidc"],
  ] as const) {
    Object.assign(oidc.claims, { id_token, userinfo });
    await expectSignIn(page, "single sign-on", account);
  }
});

import { routes } from "@/lib/routes";
import { PLAYED_RUNNER, playRunner } from "../support/played-runner";
import { playwrightReport } from "../support/reports";
import { expect, expectSoundPage, test } from "./support";

test("an engineer opens an attempt's terminal and asks for the proof", async ({ product, project, engineer: page }) => {
  const { api } = product;
  await page.goto(routes.agents(project));
  await expect(page.getByText("No terminal has been opened")).toBeVisible();
  await api.config.update.mutate({ project, settings: { repository: "/nowhere/shop.git" } });
  await product.upload(playwrightReport([{ title: "checks out", error: "Error: no spinner" }]), { project });
  const played = (await playRunner(api, { project, wait: true }))!;
  await played.finish("escalated");
  const claim = (open: string[] = []) =>
    api.runner.claimTerminal.mutate({ runner: PLAYED_RUNNER, projects: [project], open, wait: false });

  await page.goto(routes.attempt(project, played.work.attemptId));
  await claim();
  await page.getByRole("button", { name: "Open in terminal" }).click();
  await expect(page.getByRole("list", { name: "Agents" })).toContainText("Waiting");
  const { lease } = (await claim())!;
  await page.getByRole("button", { name: "Prove and publish" }).click();
  await page.getByLabel("What the change does").fill("Wait for the confirmation.");
  await expectSoundPage(page, "prove-and-publish");
  await claim([lease.id]);
  await page.getByRole("button", { name: "Start the proof" }).click();

  await expect(page.getByRole("status", { name: "Attempt status" })).toHaveAttribute("data-status", "pending");
  await api.runner.endTerminal.mutate({ lease, reason: null });
  const proof = (await playRunner(api, { project }))!;
  expect(proof.work.stored).toMatchObject({ reason: "prove", description: "Wait for the confirmation." });
  await proof.finish("fixed");
});

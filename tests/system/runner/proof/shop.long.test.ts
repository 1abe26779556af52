import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { confinedExecutor } from "@/runner/executors";
import { checkSetup, openProof } from "@/runner/proof";
import { commitToShop, createShop, SPINNER_FIX, SPINNER_TEST } from "../../../support/shop";

test("the shop's spinner fix is proven, confined, with traces of the failures", async ({ onTestFinished }) => {
  const shop = await createShop();
  onTestFinished(shop.remove);
  const options = {
    framework: "playwright",
    setupCommand: shop.setupCommand,
    executor: confinedExecutor,
    confinement: { hidden: [shop.remote], writable: [] },
  } as const;
  const tests = [{ file: "checkout.spec.ts", title: SPINNER_TEST.title }];
  const proof = await openProof({ ...options, repository: shop.remote, base: shop.commit, tests, keepTraces: true });
  onTestFinished(proof.close);
  expect(await checkSetup({ ...options, repository: shop.remote, base: shop.commit })).toMatchObject({
    ok: true,
    steps: [{ name: "setup" }, { name: "framework" }],
  });

  const reproduction = await proof.reproduce();
  expect(reproduction, reproduction.reason).toMatchObject({
    status: "REPRODUCED",
    tests: [{ path: SPINNER_TEST.file }],
  });
  const { failure } = await proof.traceFailure(reproduction.tests[0]!.id);
  const trace = failure?.attachments.find(({ name }) => name === "trace");
  expect(existsSync(trace?.path ?? "")).toBe(true);

  const head = await commitToShop(shop, "Wait for the confirmation", [SPINNER_FIX]);
  expect(await proof.prove({ head, cause: "code" })).toMatchObject({ status: "REJECTED", after: { runs: 0 } });
  const result = await proof.prove({ head, cause: "test" });
  expect(result, result.reason).toMatchObject({
    status: "PASSED",
    before: { runs: 3, failed: 3 },
    after: { runs: 10, failed: 0 },
    findings: [{ rule: "assertion-changed", severity: "flag", file: SPINNER_TEST.file }],
    neighbours: { broken: [] },
  });
  expect(result.neighbours?.checked).toBeGreaterThan(0);
});

// Usage: npm run bench:repair [FAULT...]. With ANTHROPIC_API_KEY it measures Claude, and costs money.
import { formatDuration, formatPercent, formatUsd } from "@/lib/format";
import { ensureBrowser } from "../../../scripts/ensure-browser.mjs";
import { startScriptedModel } from "../../support/scripted-model";
import { startTestServer } from "../../support/server";
import { median, reportTargets } from "../measure";
import { FAULTS } from "./faults";
import { repairFault } from "./repair-fault";

const names = process.argv.slice(2);
const faults = FAULTS.filter(({ id }) => names.length === 0 || names.includes(id));
if (faults.length < names.length) throw new Error(`The faults are: ${FAULTS.map(({ id }) => id).join(", ")}`);

await ensureBrowser();
const { ANTHROPIC_API_KEY, ANTHROPIC_BASE_URL = "" } = process.env;
const scripted = ANTHROPIC_API_KEY ? null : await startScriptedModel();
const model = scripted?.env ?? { ANTHROPIC_API_KEY: ANTHROPIC_API_KEY!, ANTHROPIC_BASE_URL };
const server = await startTestServer({ background: true, env: { ...model, REGREEN_RUNNERS: "1" } });
console.log(
  scripted ? "SCRIPTED run: each fault gets its reference fix. This says nothing about Claude." : "Model: Claude.",
);

const results = [];
try {
  for (const [index, fault] of faults.entries()) {
    const result = await repairFault(server, fault, `shop-${index + 1}`, scripted);
    const { status, proof, totalMs, ownMs, reason, wrongFix } = result;
    const runs = proof
      ? `${proof.before.failed}/${proof.before.runs} failed before, ${proof.after.runs} reruns`
      : "no proof";
    console.log(
      `${fault.id.padEnd(28)} ${status.padEnd(14)} ${runs.padEnd(34)} ${formatDuration(totalMs)}, own share ${formatDuration(ownMs)}`,
    );
    if (status !== (fault.referenceFix ? "fixed" : "environment")) console.log(`  ${reason}`);
    if (wrongFix) console.log("  The hidden check refuses this fix.");
    results.push(result);
  }
} finally {
  await server.stop();
  await scripted?.close();
}

const fixable = results.filter(({ fault }) => fault.referenceFix);
const fixed = fixable.filter(({ status, wrongFix }) => status === "fixed" && !wrongFix).length;
const share = (count: number, of: number) => `${count} of ${of} (${formatPercent((count / of) * 100)})`;
const ownMs = results.map((result) => result.ownMs);
const own = [
  `Regreen's own share: median ${formatDuration(median(ownMs))}, longest ${formatDuration(Math.max(...ownMs))}; target under 10 s`,
  Math.max(...ownMs) < 10_000,
];

if (scripted) {
  const untouched = results.filter(({ fault, status }) => !fault.referenceFix && status === "environment").length;
  reportTargets([
    [`Reference fixes proven: ${fixed} of ${fixable.length}`, fixed === fixable.length],
    [
      `Environment faults left unchanged: ${untouched} of ${results.length - fixable.length}`,
      untouched + fixable.length === results.length,
    ],
    own,
  ]);
} else {
  const diagnosed = results.filter((result) => result.diagnosed).length;
  const typicalMs = median(results.map(({ totalMs }) => totalMs));
  console.log(`\nWrong fixes: ${results.filter(({ wrongFix }) => wrongFix).length}`);
  console.log(`Cost: ${formatUsd(results.reduce((sum, { costUsd }) => sum + costUsd, 0))} in all`);
  reportTargets([
    [`Right diagnosis: ${share(diagnosed, results.length)}; target 85%`, diagnosed >= 0.85 * results.length],
    [`Right fix: ${share(fixed, fixable.length)}; target 80%`, fixed >= 0.8 * fixable.length],
    [`Median time: ${formatDuration(typicalMs)}; target 1 to 3 min`, typicalMs <= 180_000],
    own,
  ]);
}

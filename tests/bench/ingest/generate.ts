import { escapeXml } from "../../support/reports";

const TESTS_PER_FILE = 20;
const AREAS = ["basket", "payment", "search", "profile", "invoices", "stock", "returns"];
const CASES = ["keeps the total", 'takes a "5% off" code', "lists crêpes & waffles", "hides items < 2 €", "signs out"];
const ERRORS = [
  "TimeoutError: locator.click: Timeout 5000ms exceeded.",
  "Error: connect ECONNREFUSED 127.0.0.1:PORT",
  "TypeError: Cannot read properties of null (reading 'price')",
];

/** A number from 0 to 1 that depends on its arguments alone. */
export function chance(...keys: number[]) {
  let state = 0x9e3779b9;
  for (const key of keys) {
    state = Math.imul(state ^ key, 0x85ebca6b);
    state = Math.imul(state ^ (state >>> 13), 0xc2b2ae35);
    state ^= state >>> 16;
  }
  return (state >>> 0) / 2 ** 32;
}

/** 1% are skipped, 1% fail three runs in ten, 0.5% are broken from run 5 on, and 0.2% of the rest fail in each run. */
export function outcomeOf(test: number, run: number) {
  const nature = chance(1, test);
  if (nature < 0.01) return "skipped";
  const failureRate = nature < 0.02 ? 0.3 : nature < 0.025 ? Number(run >= 5) : 0.002;
  return chance(2, test, run) < failureRate ? "failed" : "passed";
}

function failureOf(test: number, run: number, file: string) {
  const port = 30_000 + Math.floor(chance(3, test, run) * 20_000);
  const message = ERRORS[test % ERRORS.length].replace("PORT", String(port));
  const log = Array.from({ length: 10 }, (_, n) => `  - GET http://localhost:${port}/api/basket?page=1, try ${n + 1}`);
  const frames = [`    at Basket.open (/ci/shop/pages/basket.ts:31:9)`, `    at /ci/shop/tests/${file}:14:5`];
  const text = [message, "Call log:", `  - waiting for getByTestId('row-${test % 4}')`, ...log, ...frames].join("\n");
  return `<failure message="${escapeXml(message)}"><![CDATA[${text}]]></failure>`;
}

/** Run number `run` of a made-up suite as JUnit XML, with its true counts. The same arguments give the same bytes. */
export function generateRun(tests: number, run: number, allFail = false) {
  const summary = { total: tests, passed: 0, failed: 0, flaky: 0, skipped: 0 };
  const timestamp = new Date(Date.UTC(2026, 0, 1, run)).toISOString();
  const lines = ['<?xml version="1.0" encoding="UTF-8"?>', "<testsuites>"];
  for (let first = 0; first < tests; first += TESTS_PER_FILE) {
    const area = AREAS[(first / TESTS_PER_FILE) % AREAS.length];
    const file = `${area}/${area}-${first}.spec.ts`;
    lines.push(`  <testsuite name="${file}" timestamp="${timestamp}" hostname="chromium">`);
    for (let test = first; test < Math.min(tests, first + TESTS_PER_FILE); test++) {
      const outcome = allFail ? "failed" : outcomeOf(test, run);
      summary[outcome]++;
      const name = escapeXml(`${area} journey ${first} › as customer ${test % TESTS_PER_FILE} › ${CASES[test % 5]}`);
      const seconds = (0.04 + 3 * chance(4, test) ** 3) * (0.85 + 0.3 * chance(5, test, run));
      const start = `    <testcase name="${name}" classname="${file}" time="${seconds.toFixed(3)}"`;
      if (outcome === "passed") lines.push(`${start}/>`);
      else lines.push(`${start}>${outcome === "failed" ? failureOf(test, run, file) : "<skipped/>"}</testcase>`);
    }
    lines.push("  </testsuite>");
  }
  return { xml: Buffer.from([...lines, "</testsuites>"].join("\n")), summary };
}

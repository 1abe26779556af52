// A test framework that starts in milliseconds: node run-tests.mjs FILE [TITLE] [REPORT]
import { writeFileSync } from "node:fs";

const [file, title, report] = process.argv.slice(2);
const tests = [];
const run = (name, body, skipped) => {
  if (title && name !== title) return;
  const result = { name, filePath: file, duration: 1, status: skipped ? "skipped" : "passed" };
  try {
    if (!skipped) body();
  } catch (error) {
    Object.assign(result, { status: "failed", message: error.message });
  }
  tests.push(result);
};
globalThis.test = Object.assign((name, body) => run(name, body), { skip: (name) => run(name, null, true) });
await import(`./${file}`);

const failed = tests.filter(({ status }) => status === "failed");
for (const { name, message } of failed) console.log(`FAIL ${name}\n${message}`);
console.log(`Tests: ${failed.length} failed, ${tests.length - failed.length} passed, ${tests.length} total`);
if (report) {
  const results = { tool: { name: "till" }, summary: { tests: tests.length }, tests };
  writeFileSync(report, JSON.stringify({ reportFormat: "CTRF", results }));
}
process.exitCode = failed.length > 0 ? 1 : 0;

export default {
  testDir: "tests",
  retries: 1,
  workers: 1,
  expect: { timeout: 200 },
  use: { launchOptions: { executablePath: process.env.REGREEN_BROWSER } },
  projects: [
    { name: "desktop", testMatch: "kinds.spec.mjs" },
    { name: "later", testMatch: "later.spec.mjs", dependencies: ["desktop"] },
  ],
  reporter: [
    ["json", { outputFile: "out/report.json" }],
    ["junit", { outputFile: "out/junit.xml" }],
    ["junit", { outputFile: "out/junit-retries.xml", includeRetries: true, includeProjectInTestName: true }],
    ["blob", { outputFile: "out/blob/report.zip" }],
    ["html", { outputFolder: "out/html", open: "never" }],
  ],
};

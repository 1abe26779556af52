/** The server's features. Each may import only those after it, and reaches back only by a job. */
const FEATURES = [
  ...["metrics", "uploads", "notifications", "pull-requests", "terminals", "runners", "attempts", "sessions"],
  ...["reports", "tests", "evidence", "alerts", "projects", "access"],
];
/** Every part of the server and what lies below it, likewise in order. */
const ORDER = [
  ...["server/main", "server/routers"],
  ...FEATURES.map((name) => `server/features/${name}`),
  ...["server/forges", "server/platform", "runner", "readers", "system"],
];
/** The runner's folders and files, in order. Those on one line may import each other. */
const RUNNER = [
  "index|run-runner|describe-runner|check-project",
  "terminal",
  "repair|claude|prompts",
  "workspace|link|watcher",
  "detect",
  "proof",
  "guard",
  "presets",
  "git",
  "config|problem|text",
  "executors",
];
/** These are imported through their index alone, so no caller can name one preset. */
const RUNNER_MODULES = ["detect", "proof", "guard", "presets", "executors"];
const PROGRAMS = ["server", "runner", "readers", "system"];

const within = (folders) => `^(${folders.join("|")})/`;
const inRunner = (parts) => `^runner/(${parts.join("|")})(/|\\.ts$)`;
const forbid = (name, from, to) => ({ name, severity: "error", from, to });

module.exports = {
  forbidden: [
    forbid("cycle", { pathNot: "^server/platform/generated/" }, { circular: true }),
    forbid("unresolved", {}, { couldNotResolve: true }),
    forbid("folder-without-a-place", { path: "^server/", pathNot: within(ORDER) }, {}),
    ...ORDER.slice(1).map((folder, index) =>
      forbid(`${folder}-imports-upwards`, { path: within([folder]) }, { path: within(ORDER.slice(0, index + 1)) }),
    ),
    ...ORDER.map((folder) =>
      forbid(
        `past-the-index-of-${folder}`,
        { path: within(PROGRAMS), pathNot: within([folder]) },
        { path: within([folder]), pathNot: `^(${folder}|(runner|readers)/[^/]+)/index\\.ts$` },
      ),
    ),
    forbid("runner-part-without-a-place", { path: "^runner/", pathNot: inRunner(RUNNER) }, {}),
    ...RUNNER.slice(1).map((part, index) =>
      forbid(
        `runner/${part}-imports-upwards`,
        { path: inRunner([part]) },
        { path: inRunner(RUNNER.slice(0, index + 1)) },
      ),
    ),
    ...RUNNER_MODULES.map((part) =>
      forbid(
        `past-the-index-of-runner/${part}`,
        { path: "^runner/", pathNot: inRunner([part]) },
        { path: inRunner([part]), pathNot: `^runner/${part}/index\\.ts$` },
      ),
    ),
    // The exceptions start Claude Code, tmux and chmod, and no command of the project's. The hooks start nothing.
    forbid(
      "process-outside-executors",
      {
        path: "^runner/",
        pathNot: inRunner([
          "executors",
          "claude/run-claude",
          "terminal/tmux",
          "workspace",
          "presets/disturb/(calls|sharing)",
          "presets/playwright.hook",
        ]),
      },
      { path: "^(node:)?child_process$|node_modules/execa/" },
    ),
    forbid("server-runs-project-code", { path: "^server/", pathNot: "^server/main/" }, { path: "^runner/" }),
    forbid(
      "standalone-reaches-database",
      { path: within(["runner", "readers", "system"]) },
      { path: "node_modules/(@prisma|pg|pg-boss|@electric-sql)/" },
    ),
    forbid(
      "framework-outside-routers",
      { path: within(PROGRAMS), pathNot: "^server/routers/" },
      { path: "node_modules/(@trpc/server|next|hono)/" },
    ),
    forbid("server-imports-pages", { path: within([...PROGRAMS, "lib", "client"]) }, { path: "^(app|components)/" }),
    forbid(
      "browser-runs-server-code",
      { path: "^(app|components|lib)/" },
      { path: within(PROGRAMS), dependencyTypesNot: ["type-only"] },
    ),
    forbid(
      "browser-knows-server-inside",
      { path: "^(app|components|lib)/" },
      { path: within(PROGRAMS), pathNot: "^server/routers/index\\.ts$" },
    ),
    forbid("client-imports-server", { path: "^client/" }, { path: within(PROGRAMS) }),
    // An installed package has no development dependencies.
    forbid(
      "server-needs-dev-dependency",
      { path: within(PROGRAMS) },
      { dependencyTypes: ["npm-dev"], dependencyTypesNot: ["type-only"] },
    ),
  ],
  options: {
    doNotFollow: { path: ["node_modules", "^server/platform/generated/"] },
    exclude: { path: "^server/platform/generated/(?!client)" },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: "tsconfig.json" },
    enhancedResolveOptions: {
      exportsFields: ["exports"],
      conditionNames: ["import", "require", "node", "default", "types", "style"],
    },
  },
};

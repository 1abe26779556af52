/** The layers that use the database. Each may import only those after it. */
const LAYERS = [
  ...["insights", "dashboard", "intake", "triage", "dispatch", "sessions", "remediation"],
  ...["evidence", "history", "settings", "access", "platform"],
];
/** What runs on a runner or in a bare checkout, likewise in order. */
const STANDALONE = ["runner", "proof", "readers", "system"];
const ENTRIES = ["cli", "service", "routers"];

const folders = (names) => `^server/(${names.join("|")})/`;
const forbid = (name, from, to) => ({ name, severity: "error", from, to });
const onlyDownwards = (order) =>
  order
    .slice(1)
    .map((name, index) =>
      forbid(`${name}-imports-upwards`, { path: folders([name]) }, { path: folders(order.slice(0, index + 1)) }),
    );

module.exports = {
  forbidden: [
    forbid("cycle", {}, { circular: true, viaOnly: { dependencyTypesNot: ["type-only"] } }),
    forbid("unresolved", {}, { couldNotResolve: true }),
    ...onlyDownwards([...ENTRIES, ...LAYERS, ...STANDALONE]),
    forbid(
      "past-an-index",
      { path: "^server/([^/]+)/" },
      { path: "^server/", pathNot: ["^server/$1/", "^server/[^/]+/index\\.ts$", "^server/readers/[^/]+/index\\.ts$"] },
    ),
    forbid("layer-runs-project-code", { path: folders(LAYERS) }, { path: folders(["runner", "proof"]) }),
    forbid(
      "standalone-reaches-database",
      { path: folders(STANDALONE) },
      { path: "node_modules/(@prisma|pg|pg-boss|@electric-sql)/" },
    ),
    forbid(
      "framework-outside-routers",
      { path: "^server/", pathNot: folders(["routers"]) },
      { path: "node_modules/(@trpc/server|next|hono)/" },
    ),
    forbid("server-imports-pages", { path: "^(server|lib|client)/" }, { path: "^(app|components)/" }),
    forbid(
      "browser-runs-server-code",
      { path: "^(app|components|lib)/" },
      { path: "^server/", dependencyTypesNot: ["type-only"] },
    ),
    forbid(
      "browser-knows-server-inside",
      { path: "^(app|components|lib)/" },
      { path: "^server/", pathNot: "^server/routers/index\\.ts$" },
    ),
    forbid("client-imports-server", { path: "^client/" }, { path: "^server/" }),
    // An installed package has no development dependencies.
    forbid(
      "server-needs-dev-dependency",
      { path: "^server/" },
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

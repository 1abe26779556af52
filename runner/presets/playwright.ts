import { copyFileSync, existsSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { z } from "zod";
import { escapePattern } from "@/lib/frameworks";
import { packageFile } from "@/system";
import type { Tree } from "../git/tree";
import {
  chosenTitles,
  CODE_CACHE,
  filesOf,
  NODE_RECIPES,
  type Preset,
  type RunPlace,
  type RunRequest,
  shellLine,
  withArguments,
} from "./preset";

const counted = z.object({
  titlePath: z.array(z.string()),
  count: z.number(),
  attachments: z.array(z.object({ name: z.string(), path: z.string().optional() })).optional(),
});
const listing = z.object({
  config: z.object({ webServer: z.unknown(), globalSetup: z.unknown(), projects: z.array(z.unknown()) }),
});
const countsFile = (place: RunPlace): string => join(place.output, "assertions.jsonl");

function selection(request: RunRequest, filter: (file: string) => string): string[] {
  switch (request.kind) {
    case "list":
      return ["--list", ...request.files.map(filter)];
    case "files":
      return ["--workers=1", ...request.files.map(filter)];
    case "test": {
      // Playwright matches "project file describe title", with any tags after their titles.
      const patternOf = (titlePath: readonly string[]): string =>
        `${[basename(request.file), ...titlePath].map((title) => `${escapePattern(title)}(?: @\\S+)*`).join(" +")}$`;
      const patterns = chosenTitles(request).map(patternOf).join("|").replaceAll("\n", "\\n");
      const { shuffle, others, seed } = request.disturbance ?? {};
      return [
        ...filesOf(request).map(filter),
        // One worker keeps a file's tests in order, and repeats from meeting each other.
        ...(others?.atOnce ? [] : [`--workers=${request.sideBySide ?? 1}`]),
        `--repeat-each=${request.repeat}`,
        ...(shuffle || others?.atOnce === false ? [`--shuffle=${seed}`] : []),
        ...(patterns ? [`--grep=/${patterns}/`] : []),
        ...(request.test.variant ? [`--project=${request.test.variant}`] : []),
      ];
    }
  }
}

/** Playwright's report shows a list of web servers as none, so the configuration's text is asked too. */
export const namesWebServer = (tree: Tree): boolean =>
  [...tree.entries.keys()].some((path) => /\.config\.[cm]?[jt]s$/.test(path) && tree.read(path).includes("webServer"));

const OLDEST_MINOR = 44;

function versionProblem(folder: string): string | null {
  const manifest = join(folder, "node_modules", "@playwright", "test", "package.json");
  if (!existsSync(manifest)) return dirname(folder) === folder ? null : versionProblem(dirname(folder));
  const [, version, minor] = /"version": *"(1\.(\d+)\.\d+)/.exec(readFileSync(manifest, "utf8")) ?? [];
  return Number(minor) < OLDEST_MINOR
    ? `Playwright ${version} is too old. Regreen needs 1.${OLDEST_MINOR} or newer.`
    : null;
}

export const playwright: Preset = {
  configFile: /^playwright\.config\.[cm]?[jt]s$/,
  importedAs: /["']@?playwright\/test["']/,
  program: /\bplaywright test\b/,
  toolchain: "node",
  preload: "playwright.cjs",
  hasWebMatchers: true,
  recordsTraces: true,
  version: ["playwright", "--version"],
  versionProblem,
  advice: () => "playwright",
  recipes: () => [...NODE_RECIPES, "shuffle", "after", "beside", "request", "page"],
  report: { name: "report.json", pathsFromConfig: true, explainsExit: true },
  commandLine: (request, command) =>
    shellLine(command || "npx playwright test", [
      ...selection(request, (file) => `/${escapePattern(`/${file}`)}$/`),
      "--retries=0",
    ]),
  invoke(request, place) {
    const counter = join(place.output, "assertions.cjs");
    copyFileSync(packageFile("dist", "hooks", "playwright-assertions.cjs"), counter);
    const args = [
      ...selection(request, (file) => `/^${escapePattern(join(place.folder, file))}$/`),
      ...(place.trace ? [`--trace=${place.trace}`] : []),
      ...["--retries=0", "--pass-with-no-tests", `--reporter=json,${counter}`],
      `--max-failures=${request.kind === "files" && request.isBeside ? 1 : 0}`,
      `--output=${join(place.output, "results")}`,
    ];
    return {
      command: withArguments(place, ["playwright", "test"], args),
      env: {
        PLAYWRIGHT_JSON_OUTPUT_FILE: place.report,
        PLAYWRIGHT_JSON_OUTPUT_NAME: place.report,
        // The sandbox's temporary folder is new for each run.
        PWTEST_CACHE_DIR: join(place.output, "..", "playwright-cache"),
        REGREEN_CODE_CACHE: join(place.output, "..", CODE_CACHE),
        REGREEN_ASSERTIONS_FILE: countsFile(place),
      },
    };
  },
  readDetails(_report, place) {
    const lines = existsSync(countsFile(place)) ? readFileSync(countsFile(place), "utf8").trim().split("\n") : [];
    return lines.map((line) => counted.parse(JSON.parse(line)));
  },
  sideBySide: "workers",
  // Each repeat gets a new worker and browser, but a web server, a global set-up or a set-up project would be shared.
  canRepeat(report, tree) {
    const config = listing.safeParse(JSON.parse(report)).data?.config;
    const sharesNothing =
      config !== undefined && !config.webServer && !config.globalSetup && config.projects.length === 1;
    return sharesNothing && !namesWebServer(tree);
  },
};

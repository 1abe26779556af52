import { existsSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { escapePattern } from "@/lib/frameworks";
import { LOAD_TITLE } from "@/lib/steps";
import type { Tree } from "../git/tree";
import {
  chosenTitles,
  filesOf,
  type NamedTest,
  perTree,
  type Preset,
  type RunRequest,
  shellLine,
  type TestRequest,
} from "./preset";

const TEST_FILE = /_test\.go$/;
const TEST_NAME = /^(Test|Example|Fuzz)/;

const functionsIn = (source: string): string[] =>
  [...source.matchAll(/^func\s+([\p{L}\d_]+)\s*\(/gmu)].flatMap(([, name = ""]) => (TEST_NAME.test(name) ? name : []));

/** The test files of each package, with the package's folder and the path that it is imported by. */
const testFilesOf = perTree((tree) => {
  const importPathOf = (folder: string): string => {
    const module = /^module\s+"?([^\s"]+)/m.exec(tree.read(posix.join(folder, "go.mod")))?.[1];
    return module ?? (folder === "." ? "" : posix.join(importPathOf(posix.dirname(folder)), posix.basename(folder)));
  };
  return [...tree.entries.keys()]
    .filter((path) => TEST_FILE.test(path))
    .map((path) => ({ path, folder: posix.dirname(path), importPath: importPathOf(posix.dirname(path)) }));
});

/** A report names a test's package and no file, and joins a subtest to its parents with slashes. */
function identify({ file, titlePath }: NamedTest, tree: Tree): NamedTest | null {
  const titles = titlePath.flatMap((title) => title.split(/ [›>] /));
  const start = titles.findIndex((title) => TEST_NAME.test(title));
  const isLoading = titles[0] === LOAD_TITLE;
  if (start < 0 && !isLoading) return null;
  const name = isLoading ? LOAD_TITLE : titles.slice(start).join("/").replace(/\s/g, "_");
  if (TEST_FILE.test(file)) return { file, titlePath: [name] };

  const all = testFilesOf(tree);
  const exact = all.filter(({ importPath, folder }) => importPath === file || folder === posix.normalize(file));
  const paths = (exact.length > 0 ? exact : all.filter(({ importPath }) => importPath.endsWith(`/${file}`))).map(
    ({ path }) => path,
  );
  tree.preload(paths);
  const found = paths.find((path) =>
    functionsIn(tree.read(path)).some((each) => isLoading || each === name.split("/")[0]),
  );
  return found ? { file: found, titlePath: [name] } : null;
}

const packageOf = (file: string): string => `./${posix.dirname(file)}`.replace(/\/\.$/, "");

/** What a test's file is in other frameworks, its package is here: one process, whose tests can disturb each other. */
function oneTest(request: TestRequest): string[] {
  const { shuffle, others, seed } = request.disturbance ?? {};
  const names = chosenTitles(request).map((titles) => titles.flatMap((title) => title.split("/")).map(escapePattern));
  const pattern = names.map((levels) => levels.map((level) => `^${level}$`).join("/")).join("|");
  return [
    ...(pattern ? [`-run=${pattern}`] : []),
    ...(shuffle ? [`-shuffle=${seed}`] : []),
    ...(others ? ["-cpu=8", "-parallel=16"] : []),
    ...new Set(filesOf(request).map(packageOf)),
  ];
}

/** Subtests exist only as they run, so a listing runs the tests too. */
function selection(request: RunRequest, folder: string): string[] {
  if (request.kind === "test") return oneTest(request);
  if (request.files.length === 0) return ["./..."];
  const paths = request.files.map((file) => join(folder, file)).filter((path) => existsSync(path));
  const names = new Set(paths.flatMap((path) => functionsIn(readFileSync(path, "utf8"))));
  // A pattern passes over a folder that is another module or is built only with a tag, where its name would be an error.
  const packages = request.files.map((file) => packageOf(file) + (request.kind === "files" ? "/..." : ""));
  return [`-run=^(${[...names].join("|")})$`, ...new Set(packages)];
}

/** Before Go 1.24 the compiler's errors are not among the events, so the report takes both streams. */
const writingReport = (program: string): string =>
  `{ ${program} "$@"\n} > "$REGREEN_TEST_REPORT" 2>&1; status=$?; cat "$REGREEN_TEST_REPORT"; exit $status`;

export const go: Preset = {
  configFile: /^go\.mod$/,
  testFiles: TEST_FILE,
  program: /\bgo test\b/,
  toolchain: "go",
  version: ["go", "version"],
  advice: () => "go test",
  recipes: () => ["shuffle", "beside", "zone"],
  identify,
  commandLine: (request, command) => shellLine(command || "go test", ["-count=1", ...oneTest(request)]),
  invoke: (request, place) => ({
    command: [
      ...(["sh", "-c", writingReport(place.command || "go test"), "sh"] as const),
      ...["-json", "-count=1", "-failfast=false", ...selection(request, place.folder)],
    ],
    env: { REGREEN_TEST_REPORT: place.report },
  }),
  report: { name: "report.jsonl", pathsFromConfig: false, explainsExit: true },
};

import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { delimiter, join, posix, sep } from "node:path";
import { z } from "zod";
import { messageOf } from "@/lib/errors";
import { clip } from "@/lib/text";
import { hasSignature, type ParsedReport, readReport, signatureOf, stripColours, type TestResult } from "@/readers";
import { createMasker } from "@/readers/masking";
import { argvOf } from "../../executors";
import type { Tree } from "../../git/tree";
import { type Note, planEnv, presetOf, REFUSED, type RunDetail, type RunRequest, type TestName } from "../../presets";
import { type Checkout, Inconclusive, type Lab, projectEnv, quoteOutput, runInCheckout, WITH_SERVICES } from "../lab";
import type { ProjectOptions, RunSample } from "../types";

export interface Result extends TestName, Omit<RunSample, "outcome" | "mode"> {
  /** From the repository's root; null if the report names no file of the commit. */
  path: string | null;
  /** The file or class, as the report names it. */
  file: string;
  outcome: "passed" | "failed" | "skipped";
  /** The source around the failing line, where the report has it. */
  snippet?: string;
  /** The start of the error, masked. */
  summary: string;
  hasSignature(hash: string): boolean;
}

export interface TestRun {
  results: Result[];
  errors: string[];
  details: RunDetail[];
  /** What the hooks saw, if they were asked to. */
  notes: Note[];
  /** Those of each report file. */
  byReport: Result[][];
  canRepeat: boolean;
  exitCode: number | null;
  /** Removes the run's report and attachments. */
  discard(): Promise<void>;
}

const masker = createMasker({});
export const summarize = (error: string): string => clip(masker.text(stripColours(error)).trim(), 600, { mark: "" });

export const fromFolder = (lab: Lab, path: string): string => posix.relative(`/${lab.workingDirectory}`, `/${path}`);

/** Project code chose these paths, and they are read outside its sandbox. */
function isInside({ home }: Checkout, path: string): boolean {
  return existsSync(path) && realpathSync(path).startsWith(home + sep) && statSync(path).isFile();
}

export function filesInside(
  checkout: Checkout,
  named: readonly { name: string; path?: string }[],
): Result["attachments"] {
  return named.flatMap(({ name, path }) =>
    path && isInside(checkout, path) ? [{ name, path: realpathSync(path) }] : [],
  );
}

/** A report's test, or the one that a caller means, as its preset names it. */
export function identified<Test extends { file: string; title?: string; titlePath?: readonly string[] }>(
  test: Test,
  { framework }: Pick<ProjectOptions, "framework">,
  tree: Tree,
  folder: string,
): Test {
  const titlePath = test.titlePath?.length ? test.titlePath : [test.title ?? ""];
  return { ...test, ...presetOf(framework).identify?.({ file: test.file, titlePath }, tree, folder) };
}

function pathOf(lab: Lab, { tree }: Checkout, report: ParsedReport, file: string): string | null {
  const guesses = report.testDir === null ? [file] : [];
  guesses.push(posix.join(lab.workingDirectory, report.testDir ?? "", file));
  const exact = guesses.find((path) => tree.entries.has(path));
  if (exact || !presetOf(lab.options.framework).report.pathsFromConfig) return exact ?? null;
  // The configuration may lie below the working directory.
  const end = `/${posix.join(report.testDir ?? "", file)}`;
  return [...tree.entries.keys()].find((path) => path.endsWith(end)) ?? null;
}

function resultOf(test: TestResult, path: string | null, checkout: Checkout): Result {
  const { titlePath, variant, error } = test;
  return {
    ...{ path, file: test.file, snippet: error?.snippet ?? undefined, titlePath, variant, duration: test.durationMs },
    // A test's own file can turn retries back on, and a pass that needed one is no pass.
    outcome: test.outcome === "flaky" ? "failed" : test.outcome,
    ...(error && { error: error.message, stack: error.stack ?? undefined, signature: signatureOf(error).hash }),
    hasSignature: (hash) => hasSignature(error, hash),
    summary: summarize(error?.message ?? ""),
    attachments: filesInside(checkout, test.attachments),
  };
}

/** Some frameworks write a folder with one report for each class. */
function reportFiles(checkout: Checkout, report: string): string[] {
  const isFolder = statSync(report, { throwIfNoEntry: false })?.isDirectory();
  const paths = isFolder
    ? readdirSync(report)
        .sort()
        .filter((name) => /\.(xml|json)$/.test(name))
        .map((name) => join(report, name))
    : [report];
  return paths.filter((path) => isInside(checkout, path));
}

const note = z.object({
  kind: z.enum(["call", "request", "reading", "draw", "set", "shared"]),
  key: z.string().max(300),
}) satisfies z.ZodType<Note>;

function readNotes(checkout: Checkout, file: string): Note[] {
  // A process that was ended may have written half a line.
  const lines = isInside(checkout, file)
    ? (readFileSync(file, "utf8").match(/^\{"kind": ?"\w+", ?"key": ?"([^"\\]|\\.)*"\}$/gm) ?? [])
    : [];
  return lines.flatMap((line) => note.safeParse(JSON.parse(line)).data ?? []);
}

/** A test that replaces the file system keeps the note from being written. */
export const wasRefused = ({ notes, results }: Pick<TestRun, "notes" | "results">): boolean =>
  notes.some(({ kind }) => kind === "shared") || results.some(({ error }) => error?.includes(REFUSED));

/** Recording slows a test, so it is the same for all runs that are compared. */
function traceOf({ options, isUntraced }: Lab, request: RunRequest): "on" | "off" | undefined {
  if (isUntraced) return "off";
  if (options.keepTraces && request.kind === "test") return request.sideBySide ? "off" : "on";
}

/** Runs the framework once and reads its report. The report's place is new each time, so none can be left there. */
export async function runTests(
  lab: Lab,
  checkout: Checkout,
  request: RunRequest,
  { noting = false, tidy = true } = {},
): Promise<TestRun> {
  const { framework, command = "" } = lab.options;
  const preset = presetOf(framework);
  const tooOld = preset.versionProblem?.(checkout.folder);
  if (tooOld) throw new Inconclusive(tooOld);
  const output = await mkdtemp(join(checkout.home, "run-"));
  const report = join(output, preset.report.name);
  const place = { folder: checkout.folder, output, report, command, trace: traceOf(lab, request) };
  const invocation = preset.invoke(request, place);
  const notes = join(output, "notes.jsonl");
  const disturbance = request.kind === "test" ? request.disturbance : undefined;
  const plan =
    (request.kind === "test" && request.sideBySide) || (request.kind === "files" && request.isBeside)
      ? { seed: 0, root: checkout.root, notes, sideBySide: true }
      : disturbance && { ...disturbance, root: checkout.root, ...(noting && { notes }) };
  const own = projectEnv(lab.options, checkout.folder);
  const PYTHONPATH = [invocation.env?.PYTHONPATH, own.PYTHONPATH].filter(Boolean).join(delimiter);
  const env = { ...own, ...invocation.env, ...(PYTHONPATH && { PYTHONPATH }) };
  const started = lab.options.services?.length
    ? ([...WITH_SERVICES, ...argvOf(invocation.command)] as const)
    : invocation.command;
  if (tidy) checkout.tidy();
  const ended = await runInCheckout(lab, checkout, "testsMs", started, {
    ...env,
    ...(plan && planEnv(plan, env)),
  });

  const run: TestRun = {
    ...{ results: [], errors: [], details: [], notes: [], byReport: [], canRepeat: false, exitCode: ended.exitCode },
    discard: () => rm(output, { recursive: true, force: true }),
  };
  const files = reportFiles(checkout, report);
  if (files.length === 0) {
    const hint =
      ended.output.includes("ENOENT") || ended.exitCode === 127
        ? " Is the framework installed? A set-up command can do that."
        : "";
    throw new Inconclusive(`The tests wrote no report on the ${checkout.side}.${hint}${quoteOutput(ended.output)}`);
  }
  try {
    run.notes = readNotes(checkout, notes);
    for (const file of files) {
      const bytes = readFileSync(file);
      const parsed = await readReport(bytes, { root: checkout.root });
      const tests = parsed.results.map((test) => identified(test, lab.options, checkout.tree, lab.workingDirectory));
      const names = new Set(tests.map((test) => test.file));
      const paths = new Map([...names].map((name) => [name, pathOf(lab, checkout, parsed, name)]));
      const results = tests.map((test) => resultOf(test, paths.get(test.file) ?? null, checkout));
      run.byReport.push(results);
      run.results = run.results.concat(results);
      run.errors.push(...parsed.runErrors);
      if (request.kind === "test") run.details.push(...(preset.readDetails?.(bytes.toString(), place) ?? []));
      if (request.kind === "list") run.canRepeat = preset.canRepeat?.(bytes.toString(), checkout.tree) ?? false;
    }
  } catch (error) {
    throw new Inconclusive(
      `The ${checkout.side}'s report is unreadable: ${messageOf(error)}${quoteOutput(ended.output)}`,
    );
  }
  return run;
}

import type { ProjectRun } from "../executors";
import type { Tree } from "../git/tree";
import { shellQuote } from "../text";
import type { Disturbance } from "./disturb/plan";

/** The recipes that reach any test in Node, through the hook alone. */
export const NODE_RECIPES = ["delay", "clock", "tick", "zone", "locale", "random"] as const;
/** The same for pytest, through its plugin. */
export const PYTHON_RECIPES = ["shuffle", "after", "delay", "clock", "tick", "zone", "random", "hash"] as const;
export type RecipeKind = (typeof NODE_RECIPES | typeof PYTHON_RECIPES)[number] | "beside" | "request" | "page";

/** What tells a test from the others in its file. */
export interface TestName {
  titlePath: readonly string[];
  variant: string;
}

/** A test as a report or a person names it. `file` may be a class or a package. */
export interface NamedTest {
  file: string;
  titlePath: readonly string[];
}

/** Paths are relative to the working directory. */
export type RunRequest =
  | {
      kind: "test";
      file: string;
      test: TestName;
      alone: boolean;
      repeat: number;
      /** How many runs go on at one time, in this process or beside it. Default: 1. */
      sideBySide?: number;
      disturbance?: Disturbance;
    }
  /** Some files or, with none, the whole suite. A file that is not one of the framework's tests is passed over. */
  | {
      kind: "files";
      files: readonly string[];
      /** Reruns go on beside it. Such a run counts only if nothing fails, so it may end at the first failure. */
      isBeside?: boolean;
    }
  /** The tests of some files or, with no files, of the whole suite. Nothing is run where that can be avoided. */
  | { kind: "list"; files: readonly string[] };

export type TestRequest = Extract<RunRequest, { kind: "test" }>;

/** The folder in a checkout's home for the framework's own compiled code, which suits any commit. */
export const CODE_CACHE = "code-cache";

export interface RunPlace {
  folder: string;
  /** An empty folder for this run's files. */
  output: string;
  report: string;
  /** The user's own command, if any. */
  command: string;
  /** Whether to record traces. Default: as the project says. */
  trace?: "on" | "off";
}

export interface Invocation {
  command: ProjectRun["command"];
  env?: Record<string, string>;
}

/** What the standard report leaves out about one run of a test. */
export interface RunDetail {
  titlePath: string[];
  /** Of its assertions. */
  count?: number;
  /** How the expected and the received value differ, where the report's message does not say. */
  diff?: string;
  /** Those of a passing run. */
  attachments?: { name: string; path?: string }[];
}

/** All that the runner knows of one framework. A preset builds commands and reads what they wrote; it starts nothing. */
export interface Preset {
  /** The name of a file that marks a folder as a project of this framework. */
  configFile: RegExp;
  /** The paths that it may be given to run. Default: scripts. */
  testFiles?: RegExp;
  /** Found in a script that imports it. */
  importedAs?: RegExp;
  /** Finds its program in a script or a CI step. */
  program?: RegExp;
  /** What installs a project's packages. */
  toolchain?: "node" | "python" | "go";
  /** A file in dist/hooks that each of its Node processes loads first. */
  preload?: string;
  /** Paths that settle how its tests run, beyond those that the guard protects in every project. */
  protectedFiles?: RegExp;
  /** Matchers such as `toBeVisible` wait for a page, and so must be awaited. */
  hasWebMatchers?: boolean;
  /** A run of one test reports the rest of its file as skipped, and `canRepeat` reads no listing. */
  everyRunLists?: boolean;
  /** It follows `place.trace`. */
  recordsTraces?: boolean;
  /** A command that shows that the framework starts. */
  version: readonly [string, ...string[]] | null;
  /** Why the user's test command, or the lack of one, cannot work. */
  commandProblem?(command: string | undefined): string | null;
  /** Why the version that is installed for this folder cannot be used. */
  versionProblem?(folder: string): string | null;
  /** What the prompt says of how the tests are run. */
  advice(command: string): string;

  /** The recipes that can disturb a test of this file. `invoke` sees to order and other files; hooks do the rest. */
  recipes(file: string): readonly RecipeKind[];

  /** A test's file and own titles, where reports name it in another way. Null if the name is none of those. */
  identify?(test: NamedTest, tree: Tree, folder: string): NamedTest | null;
  invoke(request: RunRequest, place: RunPlace): Invocation;
  /** The same run as a shell line for a person, in the working directory, with the framework's usual output. */
  commandLine(request: TestRequest, command: string, folder: string): string;
  /** It cannot tell its tests from other files, or find them by itself. */
  needsFiles?: boolean;
  /** Whether one run takes no more than one file. */
  takesOneFile?(command: string): boolean;
  /** The user's command, made able to run other files if it was written for `file` alone. */
  forOtherFiles?(command: string, file: string): string;
  report: {
    /** Of the file, or folder of files, that `place.report` points to. */
    name: string;
    /** Each repeat writes a file of its own, and there may be fewer repeats than were asked for. */
    onePerRun?: boolean;
    /** Its paths may start at a configuration that lies below the working directory. */
    pathsFromConfig: boolean;
    /** A failing exit with no failed test in the report means an unhandled error. */
    explainsExit: boolean;
  };
  /** What the framework can tell of each run of a test, beyond the report's common fields. */
  readDetails?(report: string, place: RunPlace): RunDetail[];
  /** Whether one process can repeat a test without one run's traces reaching the next. Default: it cannot. */
  canRepeat?(listing: string, tree: Tree): boolean;
  /**
   * How runs that share nothing go side by side: as `processes`, or as `workers` of a process that can repeat.
   * Default: they do not. Only of tests in Node can the hook tell what they share.
   */
  sideBySide?: "processes" | "workers";
}

/** The user's command stands in for the preset's program. Either way the arguments are never read by a shell. */
export function withArguments(place: RunPlace, program: [string, ...string[]], args: string[]): Invocation["command"] {
  return place.command ? ["sh", "-c", `${place.command} "$@"`, "sh", ...args] : [...program, ...args];
}

export const shellWord = (word: string): string => (/^[\w./=:@+-]+$/.test(word) ? word : shellQuote(word));

export const shellLine = (program: string, args: readonly string[]): string =>
  [program, ...args.map(shellWord)].join(" ");

/** A name that begins with a dash must not be read as an option. */
export const asOperand = (file: string): string => (file.startsWith("-") ? `./${file}` : file);

/** Works something out once for each commit. */
export function perTree<Value>(make: (tree: Tree) => Value): (tree: Tree) => Value {
  const made = new WeakMap<Tree, Value>();
  return (tree) => {
    const value = made.get(tree) ?? make(tree);
    made.set(tree, value);
    return value;
  };
}

/** The tests that a run is limited to. None means the whole file. */
export function chosenTitles({ test, alone, disturbance }: TestRequest): (readonly string[])[] {
  return alone ? [test.titlePath] : (disturbance?.shuffle?.only ?? []);
}

export const filesOf = ({ file, disturbance }: TestRequest): string[] => [...(disturbance?.others?.files ?? []), file];

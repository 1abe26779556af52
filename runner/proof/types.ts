import type { Cause } from "@/lib/contracts/attempt";
import type {
  Culprit,
  NamedRecipe,
  ProjectCheck,
  ProofProgress,
  ProofResult,
  ProofTiming,
  RunMode,
  Tally,
} from "@/lib/contracts/proof";
import type { Service } from "@/lib/contracts/suite";
import type { Framework } from "@/lib/frameworks";
import type { Confinement, Executor } from "../executors";
import type { Tree } from "../git/tree";

export interface SetUp {
  command: string;
  root: string;
  tree: Tree;
  /** The command's own. */
  home: string | undefined;
  /** Claude has had that home, and may have left settings or packages in it. What is installed there is not kept. */
  isTouched?: boolean;
}

export interface SetUpCache {
  /** Says whether `run`, which throws if the set-up fails, was spared. */
  setUp(what: SetUp, run: () => Promise<void>): Promise<boolean>;
}

/** What CI knows of a failure. */
export interface Hints {
  /** Its error, and what its trace shows to be late. */
  words?: string;
  failedAt?: readonly string[];
  /** One test of each file that ran just before it, the latest first. */
  ranAfter?: readonly Pick<TestTarget, "file" | "title">[];
}

/** A test as a CI report names it. */
export interface TestTarget {
  id?: string;
  /** A path from the repository, the working directory or Playwright's testDir; or a JUnit class or suite name. */
  file: string;
  /** The last title or the whole path. `titlePath` wins when both are given. */
  title: string;
  titlePath?: readonly string[];
  variant?: string;
  /** When known, only a failure with this signature reproduces the test. */
  signature?: string;
  /** Waited for only by a search for a recipe. */
  hints?: Promise<Hints>;
}

/** How a project's tests are set up and run. */
export interface ProjectOptions {
  framework: Framework;
  /** For `command`, a template with {file}, {title} and {report}. For a preset, the program that gets its arguments. */
  command?: string;
  setupCommand?: string;
  /** The project's folder inside the repository. Default: the one nearest to the test that configures the framework. */
  workingDirectory?: string;
  /** The whole environment of project code. Default: `childEnv()`. */
  env?: Record<string, string>;
  /** The suite's own variables, on top of those. */
  variables?: Record<string, string>;
  /** Started anew for each run of the tests. */
  services?: readonly Service[];
  /** Where checks run, from the repository's root. Default: where the set-up command does. */
  checkFolder?: string;
  /** Adds to a fresh checkout what git keeps elsewhere. */
  complete?(root: string, commit: string): Promise<void>;
  /** Shared by the proofs of a session. Default: the proof's own. */
  installs?: SetUpCache;
  executor: Executor;
  /** For an executor that confines. The proof adds its own checkout to `writable`. */
  confinement?: Confinement;
  signal?: AbortSignal;
}

export interface ProofOptions extends ProjectOptions {
  /** A local repository that holds `base`. It is only read. */
  repository: string;
  base: string;
  tests: readonly TestTarget[];
  /** An existing folder to make checkouts in. Default: the system's temporary folder. */
  scratch?: string;
  /** Where the set-up command runs, from the repository's root. Default: `workingDirectory` if given, else the root. */
  setupFolder?: string;
  /** With no set-up command, use the packages installed in `repository`'s work tree. */
  borrowPackages?: boolean;
  /** Record traces of the tests that are being proven, where the framework has them. */
  keepTraces?: boolean;
  /** Gives up after 3 passes. With `recipes`, once those and every way of running it have had a turn. */
  shortSearch?: boolean | "recipes";
  /** The id of the one recipe to reproduce with, in place of any search. */
  recipe?: string;
  /** Every run takes the seed in that id. It replays a failure, and can prove nothing. */
  pinSeed?: boolean;
  /** For the reproduction together with any one round. Defaults: 600 runs of a test, 60 minutes. */
  maxRuns?: number;
  maxMinutes?: number;
  /** A commit at which the tests passed. `repository` must hold it, and the history from it to `base`. */
  green?: string;
  /** Tried before the culprit when a round first needs them, unless `keepHiddenTests` was called. */
  hiddenTests?: HiddenTests;
  /** Run in order, in the folder of the set-up command. */
  checks?: readonly ProjectCheck[];
  /** For the other tests that a change can reach, in each round. Default: 10. */
  suiteMinutes?: number;
  onProgress?: (progress: ProofProgress) => void;
}

/** One run of a test, kept until the proof is closed. */
export interface RunSample {
  outcome: "passed" | "failed";
  mode: RunMode;
  duration: number;
  /** Not masked. */
  error?: string;
  stack?: string;
  /** The framework's whole account of a failure: the message, the assertion's diff and the source line. Not masked. */
  output?: string;
  signature?: string;
  /** Absolute paths. A Playwright trace is named `trace`. */
  attachments: { name: string; path: string }[];
}

export interface TestReproduction {
  id: string;
  name: string;
  /** From the repository's root; null if the file was not found. */
  path: string | null;
  status: "REPRODUCED" | "NOT_REPRODUCED" | "INCONCLUSIVE";
  reason: string;
  mode: RunMode | null;
  recipe: NamedRecipe | null;
  before: Tally;
  requiredRuns: number;
  /** How the proof runs the test once, under its recipe with a seed that failed, as a shell line for the repository's root; null if it was not found. */
  command: string | null;
  /** Up to three failing runs, and a passing one where there was one. */
  samples: RunSample[];
}

export interface Reproduction {
  /** `REPRODUCED` if any test was. */
  status: TestReproduction["status"];
  reason: string;
  tests: TestReproduction[];
  timing: ProofTiming;
}

export interface Round {
  head: string;
  /** A local repository that holds both `head` and the base. Default: the proof's own. */
  repository?: string;
  /** With `code`, a change to existing tests is rejected. */
  cause?: Cause;
}

export interface CulpritSearch {
  /** Null if none was given or it was set aside. */
  green: string | null;
  /** With its diff against `before`, which is not masked and is cut at 200,000 characters. */
  culprit: (Culprit & { diff: string; files: string[] }) | null;
  /** Whether the product's behaviour changed, and not the test side alone; null if that could not be told. */
  productChanged: boolean | null;
  /** What was found, or why nothing was, in a sentence. */
  reason: string;
  timing: ProofTiming;
}

/** A folder to lay over the checkout, or its files' texts by their paths from the repository's root. */
export type HiddenTests = { folder: string } | { files: Readonly<Record<string, string>> };

/** Not for the fixer's eyes. */
export interface HiddenTest {
  name: string;
  /** Masked. */
  error?: string;
}

export interface KeptHiddenTests {
  kept: HiddenTest[];
  /** With why: the test fails before the culprit, or its file does not load or may not be laid there. */
  dropped: HiddenTest[];
  /** Counts only. */
  reason: string;
  timing: ProofTiming;
}

/** A rerun on the head that did not pass. */
export interface Miss extends RunSample {
  /** The test's, as in `ProofResult.tests`. */
  id: string;
  name: string;
  head: string;
}

/** The steps answer `INCONCLUSIVE`, with a reason, when the project cannot be run, and reject with the signal's reason on abort. */
export interface Proof {
  /** Sets up the base and runs the tests there. Later calls give the same answer. */
  reproduce(): Promise<Reproduction>;
  /** A failing run of a test on the base, after the reproduction. If those had no trace, each call runs it with one. */
  traceFailure(id: string): Promise<{ failure?: RunSample; timing: ProofTiming }>;
  /** Bisects from the green commit, after the reproduction. Later calls give the same answer; `prove` calls it too. */
  findCulprit(): Promise<CulpritSearch>;
  /** Tries them before the culprit. Later rounds that change the product run the kept ones. A new call replaces them. */
  keepHiddenTests(tests: HiddenTests): Promise<KeptHiddenTests>;
  /** Guards, reruns, and checks all else. Its `timing` leaves out that of the steps above. */
  prove(round: Round): Promise<ProofResult>;
  /** Of the latest round: each test's first rerun that did not pass. Its files are kept until the proof is closed. */
  misses(): Miss[];
  /** Of the latest round: the hidden tests that failed on the head. For people only. */
  hiddenFailures(): HiddenTest[];
  /** Removes the checkouts and the samples' files. */
  close(): Promise<void>;
}

export interface SetupCheck {
  ok: boolean;
  steps: { name: "setup" | "framework"; ok: boolean; message: string }[];
}

import { parseJson } from "../../parse-json";
import { slashed } from "../../paths";
import { checkTestCount, truncated } from "../../refusals";
import type { Draft } from "../../results";
import { dateOf, type Fields, fieldsOf, numberOf, objectsIn, textOf } from "../../values";
import type { Format, ReadAttachment } from "../format";
import { loadAttachments, playwrightHtml } from "./html";
import {
  inPackage,
  isMarkedSkipped,
  type PlaywrightTest,
  printError,
  shardOf,
  testDirOf,
  toTestResult,
  unloadedIn,
} from "./test-result";

type Steps = Fields & { steps: Fields[] };
type Try = Steps & { attachments: Fields[] };

/** Replays the reporter events of a run. */
class Replay {
  readonly tests = new Map<unknown, PlaywrightTest>();
  readonly runErrors: string[] = [];
  config: Fields = {};
  shard: unknown;
  end: Fields | undefined;
  private readonly tries = new Map<unknown, Try>();
  private readonly openSteps = new Map<unknown, Steps>();

  apply(method: unknown, params: Fields): void {
    const [result, step] = [fieldsOf(params.result), fieldsOf(params.step)];
    switch (method) {
      case "onBlobReportMetadata":
        this.shard = params.shard;
        break;
      case "onConfigure":
        this.config = fieldsOf(params.config);
        break;
      case "onProject":
        this.addProject(fieldsOf(params.project));
        break;
      case "onBegin":
        for (const project of objectsIn(params, "projects")) this.addProject(project);
        break;
      case "onTestBegin":
        this.beginTry(params.testId, result.id);
        break;
      case "onStepBegin":
        if (step.category === "test.step") this.beginStep(params.resultId, step);
        break;
      case "onStepEnd":
        Object.assign(this.openSteps.get(step.id) ?? {}, { duration: step.duration, error: step.error });
        this.openSteps.delete(step.id);
        break;
      case "onAttach":
        this.attach(params.resultId, params);
        break;
      case "onTestEnd":
        this.endTry(fieldsOf(params.test), result);
        break;
      case "onError":
        this.runErrors.push(printError(params.error));
        break;
      case "onEnd":
        this.end = result;
    }
  }

  private addProject(project: Fields): void {
    for (const suite of objectsIn(project, "suites")) {
      this.addSuite(suite, slashed(textOf(suite.title)), [], textOf(project.name));
    }
  }

  private addSuite(suite: Fields, file: string, parents: string[], variant: string): void {
    // Version 1 of the format lists tests and suites apart.
    for (const entry of ["entries", "tests", "suites"].flatMap((key) => objectsIn(suite, key))) {
      const titlePath = [...parents, textOf(entry.title)];
      if (!("testId" in entry)) {
        this.addSuite(entry, file, titlePath, variant);
        continue;
      }
      const location = fieldsOf(entry.location);
      const line = slashed(textOf(location.file)) === file ? numberOf(location.line) : null;
      // Only a test's end tells what was expected of it, and one whose set-up project failed never ends.
      const expectedStatus = isMarkedSkipped(entry) ? "skipped" : "passed";
      this.tests.set(entry.testId, { file, titlePath, variant, line, expectedStatus, verdict: "", tries: [] });
      checkTestCount(this.tests.size);
    }
  }

  private beginTry(testId: unknown, id: unknown): void {
    const attempt: Try = { steps: [], attachments: [] };
    this.tries.set(id, attempt);
    this.tests.get(testId)?.tries.push(attempt);
  }

  private beginStep(resultId: unknown, { id, parentStepId, title }: Fields): void {
    const step = { title, duration: -1, steps: [] };
    (parentStepId ? this.openSteps.get(parentStepId) : this.tries.get(resultId))?.steps.push(step);
    this.openSteps.set(id, step);
  }

  private attach(resultId: unknown, holder: Fields): void {
    for (const attachment of objectsIn(holder, "attachments")) {
      this.tries.get(resultId)?.attachments.push({ ...attachment, body: attachment.base64 });
    }
  }

  private endTry({ testId, expectedStatus }: Fields, result: Fields): void {
    const { id, status, duration, errors } = result;
    this.attach(id, result);
    Object.assign(this.tries.get(id) ?? {}, { status, duration, errors });
    Object.assign(this.tests.get(testId) ?? {}, { expectedStatus: textOf(expectedStatus) });
  }
}

/** Reads the `report.jsonl` of a blob report. */
async function readBlobEvents(lines: AsyncIterable<string>, readAttachment?: ReadAttachment): Promise<Draft> {
  const replay = new Replay();
  for await (const line of lines) {
    if (!line.trim()) continue;
    const event = fieldsOf(parseJson(line).value);
    replay.apply(event.method, fieldsOf(event.params));
  }
  const { end, config, runErrors } = replay;
  if (!end) throw truncated("the blob report lacks the end of its run");
  if (end.status === "interrupted") runErrors.push("The run was interrupted.");

  const results = [...replay.tests.values()].map(toTestResult);
  if (readAttachment) await loadAttachments(results, readAttachment);
  const rootDir = textOf(config.rootDir);
  return {
    startedAt: dateOf(end.startTime),
    durationMs: numberOf(end.duration),
    shard: shardOf(replay.shard),
    testDir: config.configFile ? testDirOf(`${rootDir}/${textOf(config.configFile)}`, rootDir) : null,
    results: inPackage(results, rootDir),
    runErrors,
    unloaded: unloadedIn(results, runErrors),
  };
}

export const playwrightBlob: Format<"playwright-blob"> = {
  name: "playwright-blob",
  label: playwrightHtml.label,
  inZip: /(?:^|\/)report\.jsonl$/,
  syntax: "lines",
  read: readBlobEvents,
};

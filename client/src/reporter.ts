import type { FullConfig, FullResult, Reporter, Suite, TestError } from "@playwright/test/reporter";
import type { Answer } from "./answer";
import { detectRun } from "./detect-run";
import { decideGate } from "./gate";
import { type Options, resolveSettings, type Settings } from "./options";
import { type FinishedRun, serializeRun } from "./serialize-run";
import { log, reportPart, upload } from "./upload";

export type ReporterOptions = Options;

async function send(settings: Settings, finished: FinishedRun): Promise<Answer | null> {
  const { report, attachments } = await serializeRun(finished);
  const { rootDir, shard } = finished.config;
  // CI may count jobs that are not shards of this run, so Playwright's word is final.
  const { shard: _ignored, ...run } = detectRun(process.env, rootDir);
  const delivery = await upload(settings, {
    run: shard ? { ...run, shard: `${shard.current}/${shard.total}` } : run,
    reports: [reportPart("report.json", Buffer.from(JSON.stringify(report)))],
    attachments: settings.attachments ? attachments : [],
  });
  return delivery.kind === "stored" ? delivery.answer : null;
}

/** Uploads the run when it ends. It changes the run's result only under `gate` or `required`. */
export default class RegreenReporter implements Reporter {
  private readonly settings: Settings;
  private readonly errors: TestError[] = [];
  private begun: { config: FullConfig; suite: Suite } | undefined;

  constructor(options: ReporterOptions = {}) {
    this.settings = resolveSettings(options, process.env);
  }

  printsToStdio(): boolean {
    return false;
  }

  onBegin(config: FullConfig, suite: Suite): void {
    this.begun = { config, suite };
  }

  onError(error: TestError): void {
    this.errors.push(error);
  }

  async onEnd(result: FullResult): Promise<{ status: FullResult["status"] } | undefined> {
    const { settings, begun, errors } = this;
    // With no address, as on a developer's machine, the reporter is switched off.
    if (!begun || process.argv.includes("--list") || (!settings.url && !settings.required)) return undefined;
    const answer = await send(settings, { ...begun, errors, result }).catch((error: unknown) => {
      log(`The report was not uploaded: ${String(error)}`);
      return null;
    });
    if (!answer && settings.required) return { status: "failed" };
    // A run that also fails on flaky tests must not be passed by a gate that ignores them.
    const hasFlakes = begun.config.failOnFlakyTests && answer?.failures.some((failure) => !failure.quarantined);
    if (!settings.gate || result.status !== "failed" || hasFlakes) return undefined;
    const { passes, reason } = decideGate(answer);
    log(`The gate ${passes ? "passes" : "fails"}. ${reason}`);
    return passes && answer?.failures.length ? { status: "passed" } : undefined;
  }
}

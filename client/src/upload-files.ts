import { existsSync, readFileSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { glob } from "tinyglobby";
import { detectRun } from "./detect-run";
import { findAttachments } from "./find-attachments";
import { decideGate } from "./gate";
import { type Env, type Options, resolveSettings, UsageError } from "./options";
import { log, reportPart, type Upload, upload } from "./upload";

async function filesOf(pattern: string, ignore: string[], cwd: string): Promise<string[]> {
  const path = resolve(cwd, pattern);
  const search = { absolute: true, dot: true, ignore: [...ignore, "**/node_modules/**"] };
  if (!existsSync(path)) return glob(pattern.replaceAll("\\", "/"), { ...search, cwd });
  if (!statSync(path).isDirectory()) return [path];
  if (existsSync(join(path, "index.html"))) return [join(path, "index.html")];
  throw new UsageError(`${pattern} is a folder. Name the reports in it, such as '${join(pattern, "*.xml")}'.`);
}

/** In one order whatever the file system's, so that a repeated upload is recognised. */
async function findReports(patterns: string[], cwd: string): Promise<string[]> {
  const ignore = patterns.filter((pattern) => pattern.startsWith("!")).map((pattern) => pattern.slice(1));
  const files = new Set<string>();
  for (const pattern of patterns.filter((pattern) => !pattern.startsWith("!"))) {
    const found = await filesOf(pattern, ignore, cwd);
    // A missing report could hold the failures.
    if (found.length === 0) throw new UsageError(`No file matches ${pattern}. Did the tests write their report?`);
    for (const file of found) files.add(resolve(file));
  }
  if (files.size === 0) throw new UsageError("Name at least one report.");
  return [...files].sort();
}

/** The upload command. Returns its exit code. */
export async function uploadFiles(
  patterns: string[],
  options: Options & { json?: boolean },
  env: Env,
  cwd: string,
): Promise<number> {
  const settings = resolveSettings(options, env);
  const content: Upload = { run: detectRun(env, cwd), reports: [], attachments: [] };
  for (const file of await findReports(patterns, cwd)) {
    const bytes = readFileSync(file);
    content.reports.push(reportPart(basename(file), bytes));
    if (settings.attachments) content.attachments.push(...(await findAttachments(file, bytes, cwd)));
  }

  const delivery = await upload(settings, content);
  const answer = delivery.kind === "stored" ? delivery.answer : null;
  if (options.json && answer) console.log(JSON.stringify(answer));
  if (!settings.gate) return delivery.kind === "refused" || (!answer && settings.required) ? 1 : 0;
  const { passes, reason } = decideGate(answer);
  log(`The gate ${passes ? "passes" : "fails"}. ${reason}`);
  return passes ? 0 : 1;
}

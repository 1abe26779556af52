import { existsSync, openAsBlob, readdirSync, realpathSync, statSync } from "node:fs";
import { dirname, join, resolve, sep } from "node:path";
import { gunzipSync } from "node:zlib";
import type { Part } from "./upload";

/** A report can name any path, so only what looks like a test's evidence is sent. */
const EVIDENCE = /\.(?:zip|png|jpe?g|webp|json|md|txt|log)$|regreen-evidence[^/\\]*$/i;

type Node = { status?: unknown; expectedStatus?: unknown; flaky?: unknown; attachments?: unknown };

/** Playwright's tries and CTRF's tests both have a `status` and `attachments`. */
function pathsInJson(value: unknown, expected: unknown = "passed"): string[] {
  if (typeof value !== "object" || value === null) return [];
  const { status, expectedStatus = expected, flaky, attachments } = value as Node;
  const hasFailed = flaky === true || ((status === "failed" || status === "timedOut") && status !== expectedStatus);
  const own =
    hasFailed && Array.isArray(attachments) ? attachments.map((item: { path?: unknown } | null) => item?.path) : [];
  const below = Object.values(value).flatMap((child) => pathsInJson(child, expectedStatus));
  return [...own.filter((path) => typeof path === "string"), ...below];
}

function pathsInXml(xml: string): string[] {
  return xml
    .split("<testcase")
    .filter((testCase) => /<(?:failure|error|flaky|rerun)/.test(testCase))
    .flatMap((testCase) =>
      [...testCase.matchAll(/\[\[ATTACHMENT\|([^\]\n]{1,1000})\]\]/g)].map(([, path = ""]) => path),
    );
}

function namedPaths(report: string, bytes: Buffer): string[] {
  try {
    if (report.endsWith(".html")) return readdirSync(join(dirname(report), "data")).map((name) => `data/${name}`);
    if (report.endsWith(".zip")) return [];
    const text = new TextDecoder().decode(report.endsWith(".gz") ? gunzipSync(bytes) : bytes).trimStart();
    return text.startsWith("<") ? pathsInXml(text) : pathsInJson(JSON.parse(text.slice(text.search(/^\{/m))));
  } catch {
    // The server says what is wrong with a report.
    return [];
  }
}

/** A report from a container or another job names a path that is not here, but that ends as the real one does. */
function locate(path: string, folders: string[]): string | undefined {
  const segments = path.split(/[/\\]/);
  const tails = segments.slice(0, -1).map((_, start) => segments.slice(start).join("/"));
  return [path, ...tails]
    .flatMap((candidate) => folders.map((folder) => resolve(folder, candidate)))
    .filter((file) => existsSync(file) && statSync(file).isFile())
    .map((file) => realpathSync(file))
    .find((file) => EVIDENCE.test(file) && folders.some((folder) => file.startsWith(join(folder, sep))));
}

/** The files that a report's failed tests refer to, where they lie under the working folder or the report's. */
export async function findAttachments(report: string, bytes: Buffer, cwd: string): Promise<Part[]> {
  const folders = [dirname(report), cwd].map((folder) => realpathSync(folder));
  const parts: Part[] = [];
  for (const name of new Set(namedPaths(report, bytes))) {
    const file = locate(name, folders);
    if (file) parts.push({ name, content: await openAsBlob(file) });
  }
  return parts;
}

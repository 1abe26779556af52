import { gzipSync } from "node:zlib";
import { describeAnswer } from "./answer";
import type { Run, Settings } from "./options";
import { type Delivery, post } from "./post";

/** An attachment's `name` is its path exactly as the report has it. */
export type Part = { name: string; content: Blob };
export type Upload = { run: Run; reports: Part[]; attachments: Part[] };

const MB = 1024 * 1024;
const MAX_ATTACHMENT_BYTES = 100 * MB;
const MAX_ATTACHMENTS_BYTES = 500 * MB;
const MAX_ATTACHMENTS = 900;

/** Test names are other people's text: they may not move the cursor or give the CI service a command. */
export function log(line: string): void {
  console.error(`[regreen] ${line.replace(/\p{Cc}+/gu, " ").replace(/##(?=\w*\[)/g, "# #")}`);
}

/** Videos are large, and a trace shows more. */
export function isWorthSending(contentType: string): boolean {
  return !contentType.startsWith("video/");
}

export function reportPart(name: string, bytes: Buffer): Part {
  // A zip inside gzip would count twice towards the upload's limit.
  return { name, content: new Blob([new Uint8Array(/\.(zip|gz)$/i.test(name) ? bytes : gzipSync(bytes))]) };
}

function withinLimits(attachments: Part[]): Part[] {
  const distinct = [...new Map(attachments.map((part) => [part.name, part])).values()];
  let [bytes, count] = [0, 0];
  const kept = distinct.filter(({ content: { size } }) => {
    if (size > MAX_ATTACHMENT_BYTES || bytes + size > MAX_ATTACHMENTS_BYTES || count >= MAX_ATTACHMENTS) return false;
    [bytes, count] = [bytes + size, count + 1];
    return true;
  });
  if (kept.length < distinct.length)
    log(`Attachments left out for their size or number: ${distinct.length - kept.length}.`);
  return kept;
}

function formOf(reports: Part[], attachments: Part[]): FormData {
  const form = new FormData();
  for (const { name, content } of reports) form.append("report", content, encodeURIComponent(name));
  for (const { name, content } of attachments) form.append("attachment", content, encodeURIComponent(name));
  return form;
}

async function deliver(settings: Settings, { run, reports, attachments }: Upload): Promise<Delivery> {
  const { token, retries } = settings;
  if (!settings.url || !token)
    return { kind: "unreachable", reason: `REGREEN_${settings.url ? "TOKEN" : "URL"} is not set` };
  const url = new URL("api/v1/reports", settings.url.replace(/\/*$/, "/"));
  url.search = new URLSearchParams({ ...run, ...settings.run }).toString();
  const request = { url, token, retries, deadline: Date.now() + settings.timeout * 1000 };

  const files = withinLimits(attachments);
  const alone = { ...request, body: formOf(reports, []) };
  if (files.length === 0) return post(alone, log);
  // The last quarter of the time is kept for the report alone, which matters more than its attachments.
  const deadline = request.deadline - settings.timeout * 250;
  const delivery = await post({ ...request, deadline, body: formOf(reports, files) }, log);
  if (delivery.kind === "stored" || (delivery.status ?? 413) !== 413) return delivery;
  log(`The upload failed (${delivery.reason}). Sending the report without attachments.`);
  return post({ ...alone, retries: delivery.status ? retries : 0 }, log);
}

/** Sends reports, and prints what became of them. */
export async function upload(settings: Settings, content: Upload): Promise<Delivery> {
  const delivery = await deliver(settings, content);
  if (delivery.kind === "stored") describeAnswer(delivery.answer).forEach(log);
  else if (delivery.kind === "refused") log(`The report was refused (HTTP ${delivery.status}): ${delivery.reason}`);
  else log(`The report was not uploaded: ${delivery.reason}.`);
  return delivery;
}

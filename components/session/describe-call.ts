import { firstLine } from "@/lib/format";

const SUBJECT_FIELDS = ["command", "file_path", "pattern", "what", "rootCause", "description", "path"];

export interface CallDescription {
  name: string;
  /** What it was called on, in one line. */
  subject: string;
  fields: [name: string, value: string][];
}

function readFields(text: string): [string, string][] {
  try {
    const entries = Object.entries(JSON.parse(text) as object);
    return entries.map(([name, value]) => [name, typeof value === "string" ? value : JSON.stringify(value, null, 2)]);
  } catch {
    // A long input is stored cut short, and is then no longer JSON.
    return [["input", text]];
  }
}

export function describeCall(tool: string | null | undefined, input: string): CallDescription {
  const fields = readFields(input);
  const values = new Map(fields);
  const subject = SUBJECT_FIELDS.map((name) => values.get(name)).find(Boolean) ?? fields[0]?.[1] ?? "";
  const name = tool === "StructuredOutput" ? "Answer" : (tool?.replace(/^mcp__.+?__/, "") ?? "Tool");
  return { name, subject: firstLine(subject).slice(0, 300), fields };
}

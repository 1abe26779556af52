export interface DiffLine {
  kind: "added" | "removed" | "context" | "note";
  /** In the old file for a removed line, else in the new one. */
  number: number | null;
  text: string;
}

export interface DiffFile {
  path: string;
  lines: DiffLine[];
}

const HUNK = /^@@ -(\d+)(?:,\d+)? \+(\d+)/;
const TOLD_HEADER = /^(new file|deleted file|rename from|old mode|new mode|Binary files)/;

/** Reads git's unified diff. A stored one may be masked or cut short, so its hunks' line counts are not relied on. */
export function readDiff(diff: string): DiffFile[] {
  const files: DiffFile[] = [];
  let next: { old: number; new: number } | null = null;
  for (const text of diff.trimEnd().split(/\r?\n/)) {
    const starts = text.startsWith("diff --git ");
    if (starts || files.length === 0) {
      files.push({ path: starts ? (/ "?b\/(.*?)"?$/.exec(text)?.[1] ?? text) : "", lines: [] });
      next = null;
    }
    const file = files.at(-1);
    if (!file || starts) continue;
    const hunk = HUNK.exec(text);
    if (hunk) next = { old: Number(hunk[1]), new: Number(hunk[2]) };
    if (next && text.startsWith("+")) file.lines.push({ kind: "added", number: next.new++, text });
    else if (next && text.startsWith("-")) file.lines.push({ kind: "removed", number: next.old++, text });
    else if (next && (text === "" || text.startsWith(" "))) {
      file.lines.push({ kind: "context", number: next.new++, text });
      next.old++;
    } else if (text.startsWith("+++ b/")) file.path = text.slice("+++ b/".length).trimEnd();
    else if (next || !file.path || TOLD_HEADER.test(text)) file.lines.push({ kind: "note", number: null, text });
  }
  return files;
}

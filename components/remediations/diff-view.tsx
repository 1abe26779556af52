"use client";

import { memo, type ReactNode, useState } from "react";
import { Button, cn } from "@/components/ui";
import { plural } from "@/lib/format";
import { type DiffFile, type DiffLine, readDiff } from "./read-diff";

const FIRST_LINES = 200;
const LINES: Record<DiffLine["kind"], string> = {
  added: "bg-success-soft",
  removed: "bg-danger-soft",
  context: "",
  note: "text-muted",
};

function FileDiff({ file: { path, lines } }: { file: DiffFile }): ReactNode {
  const [whole, setWhole] = useState(lines.length <= FIRST_LINES);
  const count = (kind: DiffLine["kind"]): number => lines.filter((line) => line.kind === kind).length;
  return (
    <div className="overflow-clip rounded-md border font-mono text-xs leading-5">
      <div className="flex gap-2 border-b bg-subtle px-3 py-1">
        <span className="min-w-0 flex-1 font-medium">{path}</span>
        <span className="text-success">+{count("added")}</span>
        <span className="text-danger">−{count("removed")}</span>
      </div>
      {(whole ? lines : lines.slice(0, FIRST_LINES)).map(({ kind, number, text }, index) => (
        <div key={index} className={cn("flex", LINES[kind])}>
          <span className="w-11 shrink-0 pr-2 text-right text-muted select-none">{number}</span>
          <span className="min-w-0 pr-3 whitespace-pre-wrap">{text}</span>
        </div>
      ))}
      {!whole && (
        <Button size="sm" className="m-2 font-sans" onClick={() => setWhole(true)}>
          Show {plural(lines.length - FIRST_LINES, "more line")}
        </Button>
      )}
    </div>
  );
}

export const DiffView = memo(function DiffView({ diff }: { diff: string }): ReactNode {
  return readDiff(diff).map((file, index) => <FileDiff key={index} file={file} />);
});

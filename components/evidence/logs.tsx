import type { ReactNode } from "react";
import { CodeBlock } from "@/components/ui";
import { plural } from "@/lib/format";
import { formatTime } from "./event-looks";
import type { Recorded } from "./types";

export function Logs({ evidence: { logs, dropped } }: { evidence: Recorded }): ReactNode {
  const lines = logs.map(({ timestamp, level, message, stack, source }) => {
    const frames = stack?.split("\n").filter((line) => !message.includes(line.trim())) ?? [];
    return [`${formatTime(timestamp).padStart(9)}  ${level.padEnd(5)}  ${message}  (${source})`, ...frames].join("\n");
  });
  return (
    <>
      <CodeBlock label="Logs" code={lines.join("\n")} />
      {dropped.logs > 0 && (
        <p className="text-xs text-muted">{plural(dropped.logs, "older entry", "older entries")} did not fit.</p>
      )}
    </>
  );
}

import { type ReactNode, useState } from "react";
import { Badge, Input } from "@/components/ui";
import { matcherOf } from "@/lib/contracts/pattern";

type PatternMatchesProps = { subject: "test" | "branch"; patterns: string[] };

export function PatternMatches({ subject, patterns }: PatternMatchesProps): ReactNode {
  const [name, setName] = useState("");
  const hit = name === "" ? undefined : matcherOf(patterns)(name);
  return (
    <div className="flex flex-col gap-2 rounded-md border bg-subtle p-3">
      <div className="flex items-center gap-2">
        <Input
          aria-label={`Try a ${subject} name`}
          placeholder={`Try any ${subject} name`}
          value={name}
          onChange={(event) => setName(event.target.value)}
        />
        <span aria-live="polite" className="flex max-w-1/2 shrink-0 empty:hidden">
          {name !== "" && <Badge tone={hit ? "success" : "neutral"}>{hit ? `Matches ${hit}` : "No match"}</Badge>}
        </span>
      </div>
    </div>
  );
}

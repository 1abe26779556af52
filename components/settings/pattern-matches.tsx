import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { useProject } from "@/components/shell/hooks";
import { Badge, Input, useDebounced } from "@/components/ui";
import { matcherOf } from "@/lib/contracts/pattern";
import { formatNumber, plural } from "@/lib/format";
import { useTRPC } from "@/lib/trpc/client";

type PatternMatchesProps = { subject: "test" | "branch"; patterns: string[] };

export function PatternMatches({ subject, patterns }: PatternMatchesProps): ReactNode {
  const [name, setName] = useState("");
  const hit = name === "" ? undefined : matcherOf(patterns)(name);
  return (
    <div className="flex flex-col gap-2 rounded-md border bg-subtle p-3">
      <KnownNames subject={subject} patterns={patterns} />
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

const SHOWN = 8;

function KnownNames({ subject, patterns }: PatternMatchesProps): ReactNode {
  // As text, since a new array on each render would restart the delay.
  const settled: string[] = JSON.parse(useDebounced(JSON.stringify(patterns)));
  const input = { project: useProject(), subject, patterns: settled };
  const { data, error } = useQuery(
    useTRPC().triage.matchNames.queryOptions(input, { placeholderData: keepPreviousData }),
  );
  if (!data) return <p className="text-xs text-muted">{error?.message ?? "Looking for matches…"}</p>;
  const names = data.names.slice(0, SHOWN);
  return (
    <div className="text-xs">
      <p aria-live="polite" className="font-medium">
        Matches {formatNumber(data.matched)} of the project's{" "}
        {plural(data.total, subject, subject === "test" ? "tests" : "branches")}
      </p>
      <ul className="mt-1 font-mono leading-5 text-muted empty:hidden">
        {names.map((name, index) => (
          <li key={index} className="truncate">
            {name}
          </li>
        ))}
        {data.matched > names.length && (
          <li className="font-sans">and {formatNumber(data.matched - names.length)} more</li>
        )}
      </ul>
    </div>
  );
}

"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { CodeBlock, Facts, QueryState } from "@/components/ui";
import type { TimelineEvent } from "@/lib/contracts/evidence";
import { describeEvent } from "@/lib/describe-event";
import { formatBytes } from "@/lib/format";
import { useTRPC } from "@/lib/trpc/client";
import { formatTime } from "./event-looks";

function Message({
  label,
  headers,
  body,
}: {
  label: string;
  headers: Record<string, string>;
  body: string | null;
}): ReactNode {
  const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}`);
  return (
    <div className="flex min-w-0 flex-col gap-2">
      <h3 className="font-medium">{label}</h3>
      {body ? (
        <CodeBlock label={`${label} body`} code={body} />
      ) : (
        <p className="text-muted">No text body was recorded.</p>
      )}
      {lines.length > 0 && <CodeBlock label={`${label} headers`} code={lines.join("\n")} className="max-h-40" />}
    </div>
  );
}

function Exchange(input: { failureId: string; requestId: string }): ReactNode {
  const query = useQuery(useTRPC().evidence.request.queryOptions(input, { staleTime: Infinity }));
  return (
    <QueryState query={query}>
      {(request) => (
        <>
          <Facts
            facts={{
              Address: request.url,
              Status: request.status ?? request.error ?? "No answer had come when the test ended",
              Duration: request.duration !== null && formatTime(request.duration),
              Transferred: request.transferSize !== null && formatBytes(request.transferSize),
              Decoded: request.decodedSize !== null && formatBytes(request.decodedSize),
            }}
          />
          <div className="grid gap-4 lg:grid-cols-2">
            <Message label="Request" headers={request.requestHeaders} body={request.requestBody} />
            <Message label="Response" headers={request.responseHeaders} body={request.responseBody} />
          </div>
        </>
      )}
    </QueryState>
  );
}

type DetailsProps = { failureId: string; event: TimelineEvent; requestIds: string[] };

export function EventDetails({ failureId, event, requestIds }: DetailsProps): ReactNode {
  if (event.type === "network" && requestIds.includes(event.requestId)) {
    return <Exchange failureId={failureId} requestId={event.requestId} />;
  }
  const full = "message" in event ? event.message : "error" in event ? event.error : undefined;
  const notBefore = event.type === "dom" ? event.notBefore : undefined;
  return (
    <>
      <CodeBlock label="Event" code={full ?? describeEvent(event)} />
      <Facts
        facts={{
          When: notBefore === undefined ? `${event.timestamp} ms` : `Between ${notBefore} and ${event.timestamp} ms`,
          Took: "duration" in event && event.duration !== undefined && formatTime(event.duration),
          Where: (event.type === "action" && event.location) || event.frame,
          Bodies: event.type === "network" && "Only those of the latest requests are kept",
        }}
      />
    </>
  );
}

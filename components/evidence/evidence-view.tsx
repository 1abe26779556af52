"use client";

import { useQuery } from "@tanstack/react-query";
import { ScanSearch } from "lucide-react";
import { type ReactNode, useState } from "react";
import { buttonClass, Card, Code, EmptyState, Notice, QueryState, Tabs } from "@/components/ui";
import { useTRPC } from "@/lib/trpc/client";
import { Files, Screenshots } from "./attachments";
import { Logs } from "./logs";
import { Snapshots } from "./snapshots";
import { Timeline } from "./timeline";
import type { Overview } from "./types";

function Panels({ failureId, overview }: { failureId: string; overview: Overview }): ReactNode {
  const { attachments, evidence, problem } = overview;
  const images = attachments.filter(({ kind }) => kind === "image");
  const panels = [
    evidence && { label: "Timeline", content: <Timeline failureId={failureId} evidence={evidence} /> },
    images.length > 0 && { label: "Screenshot", content: <Screenshots images={images} /> },
    evidence?.pages.length && { label: "Page", content: <Snapshots failureId={failureId} pages={evidence.pages} /> },
    evidence?.logs.length && { label: "Logs", count: evidence.logs.length, content: <Logs evidence={evidence} /> },
    { label: "Files", count: attachments.length, content: <Files attachments={attachments} /> },
  ].flatMap((panel) => (panel ? [{ ...panel, value: panel.label }] : []));
  const [chosen, setChosen] = useState<string>();
  const shown = panels.find(({ value }) => value === chosen) ?? panels[0];

  return (
    <>
      {problem && (
        <Notice tone="warning" title="The trace could not be read">
          {problem}
        </Notice>
      )}
      <Tabs label="Kind of evidence" tabs={panels} value={shown?.value ?? ""} onValueChange={setChosen}>
        {shown?.content}
      </Tabs>
    </>
  );
}

const NOTHING = (
  <EmptyState
    icon={ScanSearch}
    title="No evidence for this failure"
    className="py-4"
    description={
      <>
        For a browser test, set <Code>trace: &quot;retain-on-failure&quot;</Code> and upload the attachments with the
        report. They are deleted when the project&apos;s attachment retention ends.
      </>
    }
  />
);

/** What the browser recorded while a test failed. It loads its own data. */
export function EvidenceView({ failureId }: { failureId: string }): ReactNode {
  const trpc = useTRPC();
  const query = useQuery(trpc.evidence.get.queryOptions({ failureId }, { staleTime: Infinity }));
  const trace = query.data?.attachments.find(({ kind, canOpen }) => kind === "trace" && canOpen);
  const viewerLink = trace && (
    <a
      href={`/api/attachments/${trace.id}/viewer`}
      target="_blank"
      rel="noreferrer"
      className={buttonClass({ size: "sm" })}
    >
      Open in Playwright&apos;s viewer
    </a>
  );
  return (
    <Card title="Evidence" actions={viewerLink}>
      <QueryState query={query} empty={NOTHING} isEmpty={({ attachments }) => attachments.length === 0}>
        {(overview) => <Panels key={failureId} failureId={failureId} overview={overview} />}
      </QueryState>
    </Card>
  );
}

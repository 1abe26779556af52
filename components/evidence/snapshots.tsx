"use client";

import { Check, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Badge, Code, Facts, Select } from "@/components/ui";
import { formatTime } from "./event-looks";
import type { Recorded } from "./types";

export function Snapshots({ failureId, pages }: { failureId: string; pages: Recorded["pages"] }): ReactNode {
  const [index, setIndex] = useState(pages.length - 1);
  const page = pages[index];
  if (!page) return null;
  const selectors = Object.entries(page.exists).map(([selector, exists]) => (
    <Badge key={selector} tone={exists ? "success" : "neutral"} icon={exists ? Check : X}>
      <span className="font-mono">{selector}</span> {exists ? "present" : "absent"}
    </Badge>
  ));
  return (
    <>
      {pages.length > 1 && (
        <Select
          aria-label="Snapshot"
          value={index}
          onChange={({ target }) => setIndex(Number(target.value))}
          className="w-fit"
        >
          {pages.map(({ capturedAt, frame }, at) => (
            <option key={at} value={at}>
              {[formatTime(capturedAt), frame, at === pages.length - 1 && "the last"].filter(Boolean).join(", ")}
            </option>
          ))}
        </Select>
      )}
      <Facts
        facts={{
          Address: page.url,
          Checking: page.selector && <Code>{page.selector}</Code>,
          Elements: selectors.length > 0 && <span className="flex flex-wrap gap-1.5">{selectors}</span>,
        }}
      />
      {/* An empty sandbox allows nothing. The page was drawn on the browser's white canvas, whatever the theme here. */}
      <iframe
        key={index}
        title="The page as it was"
        sandbox=""
        src={`/api/failures/${encodeURIComponent(failureId)}/snapshots/${index}`}
        className="h-120 w-full rounded-md border bg-[Canvas] scheme-light"
      />
      <p className="text-xs text-muted">Scripts are off, and images and fonts are not loaded.</p>
    </>
  );
}

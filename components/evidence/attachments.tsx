import type { ReactNode } from "react";
import { type Column, DataTable } from "@/components/ui";
import { formatBytes } from "@/lib/format";
import type { Overview } from "./types";

type Attachment = Overview["attachments"][number];

const addressOf = ({ id }: Attachment): string => `/api/attachments/${id}`;

const KINDS: Record<Attachment["kind"], string> = {
  trace: "Playwright trace, not masked",
  capture: "Capture, masked",
  image: "Image",
  video: "Video",
  text: "Text, masked",
  binary: "File, not masked",
};

const COLUMNS: Column<Attachment>[] = [
  {
    header: "Name",
    cell: (attachment) =>
      attachment.canOpen ? (
        <a href={addressOf(attachment)} target="_blank" rel="noreferrer" className="link">
          {attachment.name}
        </a>
      ) : (
        <>
          {attachment.name} <span className="text-muted">(engineers only)</span>
        </>
      ),
  },
  { header: "Kind", width: "w-56", hideBelow: "sm", cell: ({ kind }) => KINDS[kind] },
  { header: "Size", width: "w-24", align: "right", cell: ({ size }) => formatBytes(size) },
];

export function Files({ attachments }: { attachments: Attachment[] }): ReactNode {
  return (
    <div className="overflow-clip rounded-md border">
      <DataTable label="Attachments" rows={attachments} columns={COLUMNS} rowKey={({ id }) => id} />
    </div>
  );
}

export function Screenshots({ images }: { images: Attachment[] }): ReactNode {
  return images.map((image) => (
    <figure key={image.id} className="flex flex-col items-start gap-1.5">
      <a href={addressOf(image)} target="_blank" rel="noreferrer">
        <img src={addressOf(image)} alt={image.name} loading="lazy" className="max-w-full rounded-md border" />
      </a>
      {images.length > 1 && <figcaption className="text-xs text-muted">{image.name}</figcaption>}
    </figure>
  ));
}

import type { ReactNode } from "react";
import { NAME_SEPARATOR } from "@/lib/contracts/results";

/** For one line. The file is quieter than the title, and gives way to it on a narrow screen. */
export function TestName({ name, variant }: { name: string; variant: string }): ReactNode {
  const split = name.indexOf(NAME_SEPARATOR);
  const titleStart = split < 0 ? 0 : split + NAME_SEPARATOR.length;
  return (
    <span title={name}>
      <span className="text-muted max-md:hidden">{name.slice(0, titleStart)}</span>
      {name.slice(titleStart)}
      {variant && <span className="text-muted"> [{variant}]</span>}
    </span>
  );
}

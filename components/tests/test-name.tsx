import type { ReactNode } from "react";
import { NAME_SEPARATOR } from "@/lib/contracts/results";

/** For one line. The file is quieter than the title, and gives way to it on a narrow screen or when `brief`. */
export function TestName({ name, variant, brief }: { name: string; variant?: string; brief?: boolean }): ReactNode {
  const split = name.indexOf(NAME_SEPARATOR);
  const titleStart = split < 0 ? 0 : split + NAME_SEPARATOR.length;
  return (
    <span title={name}>
      {!brief && <span className="text-muted max-md:hidden">{name.slice(0, titleStart)}</span>}
      {name.slice(titleStart)}
      {variant && <span className="text-muted"> [{variant}]</span>}
    </span>
  );
}

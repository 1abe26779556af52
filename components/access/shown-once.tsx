import type { ReactNode } from "react";
import { CodeBlock, DialogActions } from "@/components/ui";

/** The end of a dialog that has made a secret. */
export function ShownOnce({
  label,
  secret,
  children,
}: {
  label: string;
  secret: string;
  children: ReactNode;
}): ReactNode {
  return (
    <>
      <CodeBlock label={label} code={secret} />
      <p className="text-muted">Copy it now: it is not shown again. {children}</p>
      <DialogActions close="Done" />
    </>
  );
}

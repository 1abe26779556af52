import type { ReactNode } from "react";
import { AnsiText, stripAnsi } from "./ansi-text";
import { cn } from "./cn";
import { CopyButton } from "./copy-button";

type CodeBlockProps = {
  /** Terminal colour codes in it are shown as colours, and left out of a copy. */
  code: string;
  /** What it holds, such as "Upload command". */
  label: string;
  /** Off keeps columns aligned and scrolls sideways. */
  wrap?: boolean;
  /** Applies to the scrolling box, whose height is capped. */
  className?: string;
};

export function CodeBlock({ code, label, wrap = true, className }: CodeBlockProps): ReactNode {
  return (
    <div className="relative w-full min-w-0 rounded-md border bg-subtle">
      <pre
        role="group"
        aria-label={label}
        tabIndex={0}
        className={cn(
          "max-h-96 overflow-auto rounded-md py-2 pr-10 pl-3 leading-5",
          wrap && "whitespace-pre-wrap",
          className,
        )}
      >
        <AnsiText text={code} />
      </pre>
      <CopyButton
        text={stripAnsi(code)}
        label={`Copy ${label.toLowerCase()}`}
        className="absolute top-1 right-1 bg-subtle"
      />
    </div>
  );
}

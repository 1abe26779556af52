import Anser from "anser";
import type { ReactNode } from "react";
import { cn } from "./cn";

// Terminal colours map to the theme's own, which stay readable in light and dark. Black and white keep the text colour.
const COLOURS: Record<string, string> = {
  red: "text-danger",
  green: "text-success",
  yellow: "text-warning",
  blue: "text-info",
  magenta: "text-flaky",
  cyan: "text-cyan",
};

function classOf({ fg, bg, decorations }: Anser.AnserJsonEntry): string {
  // Assertion libraries mark the differing characters by inverting them, which Anser reports as a background.
  const colourOf = (name: string | null): string | undefined => COLOURS[name?.replace(/^ansi-(bright-)?/, "") ?? ""];
  return cn(
    (decorations.includes("dim") || fg === "ansi-bright-black") && "text-muted",
    colourOf(bg) ?? colourOf(fg),
    bg && "rounded-xs font-semibold ring-1 ring-current/40",
    decorations.includes("bold") && "font-semibold",
    decorations.includes("italic") && "italic",
    decorations.includes("underline") && "underline",
  );
}

/** Terminal output in its colours. The text is never read as HTML. */
export function AnsiText({ text }: { text: string }): ReactNode {
  return Anser.ansiToJson(text, { use_classes: true, remove_empty: true }).map((part, index) => (
    <span key={index} className={classOf(part) || undefined}>
      {part.content}
    </span>
  ));
}

export function stripAnsi(text: string): string {
  return Anser.ansiToText(text);
}

"use client";

import type { ReactNode } from "react";
import { Dialog, Kbd, Switch, usePreference, useShortcut } from "@/components/ui";

const SHORTCUTS = {
  "/": "Search this page",
  j: "Next row",
  k: "Previous row",
  Enter: "Open the row",
  "?": "Show this help",
};

function moveRowFocus(step: 1 | -1): void {
  const links = [...document.querySelectorAll<HTMLElement>("[data-row-link]")];
  const current = links.findIndex((link) => link === document.activeElement);
  links[Math.min(links.length - 1, Math.max(0, current + step))]?.focus();
}

/** Binds the keys that work on every page, and holds the help that `?` opens. */
export function Shortcuts({ open, onOpenChange }: { open: boolean; onOpenChange: (open: boolean) => void }): ReactNode {
  const [off, setOff] = usePreference("shortcuts-off");
  useShortcut("j", () => moveRowFocus(1));
  useShortcut("k", () => moveRowFocus(-1));
  useShortcut("?", () => onOpenChange(true));
  return (
    <Dialog title="Keyboard shortcuts" open={open} onOpenChange={onOpenChange}>
      <ul className="flex flex-col gap-2">
        {Object.entries(SHORTCUTS).map(([key, meaning]) => (
          <li key={key} className="flex items-center justify-between">
            {meaning}
            <Kbd>{key}</Kbd>
          </li>
        ))}
      </ul>
      <label className="flex items-center justify-between border-t pt-4 font-medium">
        Use single-key shortcuts
        <Switch checked={!off} onCheckedChange={(on) => setOff(!on)} />
      </label>
    </Dialog>
  );
}

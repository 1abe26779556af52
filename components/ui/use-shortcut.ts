"use client";

import { useHotkeys } from "react-hotkeys-hook";
import { usePreference } from "./use-preference";

/** Binds one typed character. It stays quiet in inputs, dialogs and menus, and when shortcuts are switched off. */
export function useShortcut(character: string, action: () => void): void {
  const [off] = usePreference("shortcuts-off");
  useHotkeys(character, action, {
    enabled: !off,
    useKey: true,
    preventDefault: true,
    // Whether `/` or `?` needs Shift depends on the keyboard layout.
    ignoreModifiers: true,
    ignoreEventWhen: (event) =>
      event.ctrlKey || event.metaKey || event.altKey || document.querySelector("[role=dialog], [role=menu]") !== null,
  });
}

"use client";

import { useSyncExternalStore } from "react";

function subscribe(changed: () => void): () => void {
  window.addEventListener("storage", changed);
  return () => window.removeEventListener("storage", changed);
}

/** An on-or-off choice that belongs to this browser and not to the URL. */
export function usePreference(name: "shortcuts-off" | "roomy-rows"): [boolean, (on: boolean) => void] {
  const key = `regreen.${name}`;
  const on = useSyncExternalStore(
    subscribe,
    () => localStorage.getItem(key) === "true",
    () => false,
  );
  function set(value: boolean): void {
    localStorage.setItem(key, String(value));
    // The browser tells only the other tabs.
    window.dispatchEvent(new StorageEvent("storage", { key }));
  }
  return [on, set];
}

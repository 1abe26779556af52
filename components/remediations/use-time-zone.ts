"use client";

import { useSyncExternalStore } from "react";

const neverChanges = () => (): void => {};
let zone: string | undefined;

/** The viewer's time zone. Null on the server, which cannot know it. */
export function useTimeZone(): string | null {
  return useSyncExternalStore(
    neverChanges,
    () => (zone ??= Intl.DateTimeFormat().resolvedOptions().timeZone),
    () => null,
  );
}

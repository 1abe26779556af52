"use client";

import { useCallback, useSyncExternalStore } from "react";

/** The time in ms, which advances in steps of `stepMs`. Null until hydrated, so that both sides render alike. */
export function useNow(stepMs: number): number | null {
  const subscribe = useCallback(
    (tick: () => void) => {
      const timer = setInterval(tick, stepMs);
      return () => clearInterval(timer);
    },
    [stepMs],
  );
  return useSyncExternalStore(
    subscribe,
    () => Math.ceil(Date.now() / stepMs) * stepMs,
    () => null,
  );
}

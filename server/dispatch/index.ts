import type { Background } from "@/server/platform";

export const dispatchBackground: Background = { jobs: [], sweeps: [] };

import type { Background } from "@/server/platform";

export const evidenceBackground: Background = { jobs: [], sweeps: [] };

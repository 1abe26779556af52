import type { Background } from "@/server/platform";

export const remediationBackground: Background = { jobs: [], sweeps: [] };

import type { Background } from "@/server/platform";

export const sessionsBackground: Background = { jobs: [], sweeps: [] };

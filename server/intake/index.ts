import type { Background } from "@/server/platform";

export const intakeBackground: Background = { jobs: [], sweeps: [] };

import type { Route } from "./route";

export const attachmentRoutes: Route[] = [];

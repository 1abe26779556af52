import type { Route } from "./route";

export const dashboardExportRoutes: Route[] = [];

import type { Route } from "./route";

export const auditExportRoutes: Route[] = [];

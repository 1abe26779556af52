import type { Route } from "./route";

export const mcpRoutes: Route[] = [];

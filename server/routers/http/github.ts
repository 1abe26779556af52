import type { Route } from "./route";

export const githubRoutes: Route[] = [];

export { createApi, ROUTES } from "./http/api";
export { type Pages, startPages } from "./pages";
export { appRouter, type AppRouter } from "./root";
export type { ServiceHandle } from "./service-handle";

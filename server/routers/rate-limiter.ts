import { router } from "./trpc";

export const rateLimiterRouter = router({});

import { router } from "./trpc";

export const healthRouter = router({});

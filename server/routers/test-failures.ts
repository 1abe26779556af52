import { router } from "./trpc";

export const testFailuresRouter = router({});

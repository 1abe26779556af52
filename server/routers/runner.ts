import { router } from "./trpc";

export const runnerRouter = router({});

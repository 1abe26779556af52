import { router } from "./trpc";

export const notifierRouter = router({});

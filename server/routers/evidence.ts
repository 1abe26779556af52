import { router } from "./trpc";

export const evidenceRouter = router({});

import { router } from "./trpc";

export const remediationProgress = router({});

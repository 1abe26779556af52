import { router } from "./trpc";

export const remediationViews = router({});

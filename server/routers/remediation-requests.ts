import { router } from "./trpc";

export const remediationRequests = router({});

import { z } from "zod";
import { patterns } from "./pattern";
import { percent, positive, whole } from "./quantities";

const seconds = positive(86_400);

/** The settings that hold for all projects. */
export const serverSettings = z.strictObject({
  globalLimitPerHour: whole(1, 100_000),
  queueAlertSize: whole(1, 100_000),
  notifyTimeoutSeconds: positive(120),
  healthWindowSeconds: seconds,
  healthMinSuccessRate: percent,
  healthMinSends: whole(1, 10_000),
  healthP95Seconds: seconds,
  healthP99Seconds: seconds,
  degradedAfterFailures: whole(1, 1000),
  probeSeconds: seconds,
  /** A secret: shown to admins only, and kept out of the audit log. */
  alertWebhookUrl: z
    .string()
    .trim()
    .max(2000)
    .refine((url) => url === "" || (/^https?:\/\//i.test(url) && URL.canParse(url)), "Enter an http or https address."),
  maskPatterns: patterns,
});
export type ServerSettings = z.infer<typeof serverSettings>;

export const DEFAULT_SERVER_SETTINGS: ServerSettings = {
  globalLimitPerHour: 20,
  queueAlertSize: 50,
  notifyTimeoutSeconds: 15,
  healthWindowSeconds: 3600,
  healthMinSuccessRate: 80,
  healthMinSends: 5,
  healthP95Seconds: 5,
  healthP99Seconds: 10,
  degradedAfterFailures: 3,
  probeSeconds: 60,
  alertWebhookUrl: "",
  maskPatterns: [],
};

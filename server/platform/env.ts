import { resolve } from "node:path";
import { z } from "zod";

const httpUrl = z
  .url({ protocol: /^https?$/, error: "must be an http or https address" })
  .transform((url) => url.replace(/\/+$/, ""));
const origin = httpUrl.refine(
  (url) => !URL.canParse(url) || new URL(url).origin === new URL(url).href.slice(0, -1),
  "must be an origin such as https://regreen.example.com, with no path",
);
const whole = (max: number): z.ZodType<number, string> =>
  z
    .string()
    .refine((value) => /^\d+$/.test(value) && Number(value) <= max, `must be a whole number from 0 to ${max}`)
    .transform(Number);
const text = z.string().optional();

const schema = z.object({
  PORT: whole(65_535).default(3000),
  HOST: z.string().default("127.0.0.1"),
  REGREEN_URL: origin.optional(),
  REGREEN_DATA_DIR: z
    .string()
    .default(".regreen/data")
    .transform((path) => resolve(path)),
  REGREEN_WORK_DIR: text,
  REGREEN_PASS_ENV: text,
  DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//, "must start with postgresql://")
    .optional(),
  REGREEN_ADMIN_TOKEN: z.string().regex(/^\S+$/, "must not contain white space").optional(),
  REGREEN_SECRET: z.string().min(32, "must be at least 32 characters long").optional(),
  REGREEN_RUNNERS: whole(64).default(1),
  REGREEN_LOG_LEVEL: z.enum(["debug", "info", "warn", "error", "silent"]).default("info"),
  AGENT_SERVER_URL: httpUrl.optional(),
  AGENT_SERVER_TOKEN: text,
  CLAUDE_INTEGRATION_ENABLED: z.stringbool({ error: "must be true or false" }).default(true),
  ANTHROPIC_API_KEY: text,
  ANTHROPIC_BASE_URL: httpUrl.optional(),
  GITHUB_TOKEN: text,
  GITHUB_API_URL: httpUrl.default("https://api.github.com"),
  GITHUB_WEBHOOK_SECRET: text,
  REGREEN_GITHUB_CLIENT_ID: text,
  REGREEN_GITHUB_CLIENT_SECRET: text,
  REGREEN_OIDC_ISSUER: httpUrl.optional(),
  REGREEN_OIDC_CLIENT_ID: text,
  REGREEN_OIDC_CLIENT_SECRET: text,
});

export type Env = z.infer<typeof schema>;

/** An empty value counts as unset. The error names each bad variable and never repeats its value. */
export function parseEnv(source: Record<string, string | undefined>): Env {
  const given = Object.entries(source).map(([name, value]) => [name, value?.trim() || undefined]);
  const result = schema.safeParse(Object.fromEntries(given));
  if (result.success) return result.data;
  throw new Error(result.error.issues.map((issue) => `${issue.path.join(".")}: ${issue.message}`).join("\n"));
}

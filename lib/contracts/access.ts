import { z } from "zod";
import { projectName } from "./project-settings";

export const password = z.string().min(10, "Use at least 10 characters.").max(200);

export const role = z.enum(["viewer", "engineer", "admin"]);
export const email = z.string().trim().toLowerCase().max(254).pipe(z.email("Enter an email address."));

export const acceptInviteInput = z.object({
  secret: z.string(),
  name: z.string().trim().min(1, "Enter a name.").max(100),
  email,
  /** May be left out where GitHub or OIDC sign-in is configured. */
  password: password.optional(),
});
export type AcceptInviteInput = z.infer<typeof acceptInviteInput>;

export const createTokenInput = z
  .object({
    name: z.string().trim().min(1, "Enter a name.").max(100),
    scope: z.enum(["upload", "read", "engineer", "runner", "admin"]),
    project: projectName.optional(),
  })
  .refine(({ scope, project }) => (scope === "upload") === (project !== undefined), {
    path: ["project"],
    error: "An upload token, and no other, belongs to one project.",
  });
export type CreateTokenInput = z.infer<typeof createTokenInput>;

export const createInviteInput = z.object({ role, note: z.string().trim().max(100).default("") });
export type CreateInviteInput = z.infer<typeof createInviteInput>;

export const updateUserInput = z.object({ id: z.string(), role: role.optional(), disabled: z.boolean().optional() });
export type UpdateUserInput = z.infer<typeof updateUserInput>;

export const auditFilter = z.object({
  project: z.string().nullish(),
  action: z.string().nullish(),
  /** Part of the name of the person or token that acted. */
  actor: z.string().nullish(),
  from: z.coerce.date<Date | string>().nullish(),
  /** Exclusive. */
  to: z.coerce.date<Date | string>().nullish(),
});
export type AuditFilter = z.infer<typeof auditFilter>;

export const auditPaging = z.object({ cursor: z.int32().nullish(), limit: z.int().min(1).max(1000).default(50) });
export type AuditPaging = z.infer<typeof auditPaging>;

import { z } from "zod";
import { projectName } from "./project-settings";

export const password = z.string().min(10, "Use at least 10 characters.").max(200);

export const acceptInviteInput = z.object({
  secret: z.string(),
  name: z.string().trim().min(1, "Enter a name.").max(100),
  email: z.string().trim().toLowerCase().pipe(z.email("Enter an email address.")),
  password,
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

import { type APIRequestContext, expect } from "@playwright/test";
import type { Role } from "@/lib/permissions";
import type { Product } from "./product";

export const PASSWORD = "correct horse battery";

/** Creates `name`@example.com through an invitation. */
export async function createAccount({ api }: Product, role: Role, name: string = role) {
  const { link } = await api.access.createInvite.mutate({ role });
  const email = `${name}@example.com`;
  await api.access.acceptInvite.mutate({ secret: link.split("/").at(-1) ?? "", name, email, password: PASSWORD });
  return email;
}

/** Signs in as the login form does, leaving the cookie in the request's context. */
export async function signIn(request: APIRequestContext, { url }: Product, email: string) {
  const { csrfToken } = await (await request.get(`${url}/api/auth/csrf`)).json();
  const form = { csrfToken, email, password: PASSWORD, json: "true" };
  await expect(await request.post(`${url}/api/auth/callback/credentials`, { form })).toBeOK();
}

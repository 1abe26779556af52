import { signIn } from "next-auth/react";

/** Signs in, then loads `next` afresh so that nothing of an earlier user stays in memory. */
export async function enter(email: string, password: string, next: string): Promise<never> {
  const result = await signIn("credentials", { email, password, redirect: false, callbackUrl: "/" });
  if (!result?.ok || result.error) throw new Error(result?.error ?? "Signing in failed. Reload and try again.");
  location.assign(next);
  // The form stays busy until the next page replaces it.
  return new Promise(() => {});
}

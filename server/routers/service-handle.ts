import { authenticate, type Login, signIn } from "@/server/access";
import type { Deps } from "@/server/platform";
import { appRouter, type AppRouter } from "./root";
import type { Context } from "./trpc";

/** All that the pages need of the running service. They find it through lib/service-handle.ts. */
export interface ServiceHandle {
  router: AppRouter;
  createContext(headers: Headers): Promise<Context>;
  publicUrl: string;
  authSecret: string;
  signIn(given: { email: string; password: string }): Promise<Login | null>;
}

export function createServiceHandle(deps: Deps): ServiceHandle {
  return {
    router: appRouter,
    createContext: async (headers) => ({ deps, actor: await authenticate(deps, { headers, method: "GET" }) }),
    publicUrl: deps.publicUrl,
    authSecret: deps.secrets.auth,
    signIn: (given) => signIn(deps, given),
  };
}
